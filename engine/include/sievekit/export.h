/* Marks what a shared sievekit library exports; everything else in it is hidden. */
#ifndef SIEVEKIT_EXPORT_H
#define SIEVEKIT_EXPORT_H

#ifdef _WIN32 /* where the library is static */
#define SIEVEKIT_API
#else
#define SIEVEKIT_API __attribute__((visibility("default")))
#endif

#endif
