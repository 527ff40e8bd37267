/* Loaded before the C library, this mocks a container on a host of 32 CPUs, with a quota of 2 and a pids.max of 8.
 * Its files under /proc and /sys are in the folder CONTAINER. Each thread that starts adds a line to "threads" there. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { kCpus = 32, kMaxTasks = 8 };

int sched_getaffinity(pid_t process, size_t size, cpu_set_t* set) {
  memset(set, 0, size);
  for (int cpu = 0; cpu < kCpus; ++cpu) CPU_SET_S(cpu, size, set);
  return 0;
}

long sysconf(int name) {
  long (*real)(int) = dlsym(RTLD_NEXT, "sysconf");
  return name == _SC_NPROCESSORS_ONLN || name == _SC_NPROCESSORS_CONF ? kCpus : real(name);
}

int open(const char* path, int flags, ...) {
  va_list rest;
  va_start(rest, flags);
  const int mode = va_arg(rest, int);
  va_end(rest);
  char inside[4096];
  snprintf(inside, sizeof inside, "%s%s", getenv("CONTAINER"), path);
  return (int)syscall(SYS_openat, AT_FDCWD, strstr(path, "cgroup") != NULL ? inside : path, flags, mode);
}

int pthread_create(pthread_t* thread, const pthread_attr_t* attributes, void* (*start)(void*), void* argument) {
  static atomic_int tasks = 1;
  if (++tasks > kMaxTasks) return EAGAIN;
  char path[4096];
  snprintf(path, sizeof path, "%s/threads", getenv("CONTAINER"));
  FILE* log = fopen(path, "a");
  fputs("started\n", log);
  fclose(log);
  int (*real)(pthread_t*, const pthread_attr_t*, void* (*)(void*), void*) = dlsym(RTLD_NEXT, "pthread_create");
  return real(thread, attributes, start, argument);
}
