/* Loaded before the C library, this takes the files of the sensors and of denied time from the folder MADE_UP. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

int open(const char* path, int flags, ...) {
  static const char* const parts[] = {"hwmon", "powercap", "cpufreq", "thermal_throttle", "/proc/stat", "cgroup"};
  va_list rest;
  va_start(rest, flags);
  const int mode = va_arg(rest, int);
  va_end(rest);
  char inside[4096];
  snprintf(inside, sizeof inside, "%s%s", getenv("MADE_UP"), path);
  for (size_t i = 0; i < sizeof parts / sizeof *parts; ++i) {
    if (strstr(path, parts[i]) != NULL) return (int)syscall(SYS_openat, AT_FDCWD, inside, flags, mode);
  }
  return (int)syscall(SYS_openat, AT_FDCWD, path, flags, mode);
}
