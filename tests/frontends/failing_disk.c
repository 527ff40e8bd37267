/* Loaded before the C library, this makes the file system fail as the environment asks:
 *   FLOCK_ERRNO  flock fails with this number, or with 0 always succeeds
 *   FAIL_SYNC    fsync fails with EIO
 *   NO_DIRECT    a pwrite past the cache fails with EINVAL, from this offset on
 *   WRITE_LOG    each pwrite adds "INODE OFFSET SIZE" to this file */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

int flock(int file, int how) {
  const char* number = getenv("FLOCK_ERRNO");
  if (number == NULL) return (int)syscall(SYS_flock, file, how);
  errno = atoi(number);
  return errno == 0 ? 0 : -1;
}

int fsync(int file) {
  if (getenv("FAIL_SYNC") == NULL) return (int)syscall(SYS_fsync, file);
  errno = EIO;
  return -1;
}

ssize_t pwrite(int file, const void* bytes, size_t size, off_t offset) {
  const char* no_direct = getenv("NO_DIRECT");
  if (no_direct != NULL && (fcntl(file, F_GETFL) & O_DIRECT) != 0 && offset >= atol(no_direct)) {
    errno = EINVAL;
    return -1;
  }
  struct stat status;
  FILE* log = getenv("WRITE_LOG") != NULL ? fopen(getenv("WRITE_LOG"), "a") : NULL;
  if (log != NULL && fstat(file, &status) == 0)
    fprintf(log, "%lu %ld %zu\n", (unsigned long)status.st_ino, (long)offset, size);
  if (log != NULL) fclose(log);
  return syscall(SYS_pwrite64, file, bytes, size, offset);
}
