/* The C interface: C99, and safe to call from many threads at once. docs/c.md describes each function.
 *
 * A range includes both its ends, and is empty if start > stop. Results go through pointers, and are
 * meaningful only with SIEVEKIT_OK. `options` may always be NULL. */
#ifndef SIEVEKIT_H
#define SIEVEKIT_H

#include <stddef.h>
#include <stdint.h>

#include "sievekit/export.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Status */

typedef enum sievekit_status {
  SIEVEKIT_OK = 0,
  SIEVEKIT_ERROR_INVALID_ARGUMENT = 1, /* The request makes no sense, whatever the machine. */
  SIEVEKIT_ERROR_NOT_FOUND = 2,        /* There is no such prime, or the limit given was too low. */
  SIEVEKIT_ERROR_OVERFLOW = 3,         /* A result does not fit its type or buffer. */
  SIEVEKIT_ERROR_MEMORY = 4,           /* The job needs more than the budget or the machine has. */
  SIEVEKIT_ERROR_IO = 5,               /* The system refused a read or a write. */
  SIEVEKIT_ERROR_BAD_DATA = 6,         /* A file is damaged, or is not what it should be. */
  SIEVEKIT_ERROR_CANCELLED = 7,        /* A callback returned nonzero. */
  SIEVEKIT_ERROR_OTHER = 8
} sievekit_status;

/* A few fixed words for a status. */
SIEVEKIT_API const char* sievekit_status_text(sievekit_status status);

/* The cause of this thread's last failure, valid until its next one; "" if it has had none. */
SIEVEKIT_API const char* sievekit_last_error(void);

SIEVEKIT_API const char* sievekit_version(void);

/* Options */

/* Start from SIEVEKIT_OPTIONS_INIT. Zero or NULL is each field's default, and new fields join at the end, so
 * a program built against an older header keeps working. No option changes a result. */
typedef struct sievekit_options {
  size_t size;           /* sizeof(sievekit_options), as the caller was compiled */
  uint64_t threads;      /* the most threads; default: the cores that this process may use */
  uint64_t memory;       /* the most working memory, in bytes; default: what is free */
  const char* algorithm; /* default: "auto" */
  const char* isa;       /* default: "auto" */
  /* Called on the calling thread, up to ten times a second. Nonzero cancels the job. */
  int (*progress)(uint64_t done, uint64_t total, void* context);
  void* context;
} sievekit_options;

#define SIEVEKIT_OPTIONS_INIT \
  { sizeof(sievekit_options), 0, 0, NULL, NULL, NULL, NULL }

/* An exact sum: high * 2^64 + low. */
typedef struct sievekit_int128 {
  uint64_t low;
  int64_t high;
} sievekit_int128;

#define SIEVEKIT_INT128_TEXT_SIZE 41

/* Writes the decimal digits and a closing 0, and returns `text`. */
SIEVEKIT_API char* sievekit_int128_text(sievekit_int128 value, char text[SIEVEKIT_INT128_TEXT_SIZE]);

/* Primes */

SIEVEKIT_API sievekit_status sievekit_count_primes(uint64_t start, uint64_t stop, uint64_t* count,
                                                   const sievekit_options* options);
/* The number of primes up to x, by a formula in about x^(2/3) steps. */
SIEVEKIT_API sievekit_status sievekit_prime_pi(uint64_t x, uint64_t* count, const sievekit_options* options);
SIEVEKIT_API sievekit_status sievekit_count_tuplets(size_t members, uint64_t start, uint64_t stop,
                                                    uint64_t* count, const sievekit_options* options);
SIEVEKIT_API sievekit_status sievekit_sum_primes(uint64_t start, uint64_t stop, sievekit_int128* sum,
                                                 const sievekit_options* options);

/* A capacity that is always enough for sievekit_fill_primes, found without sieving. */
SIEVEKIT_API uint64_t sievekit_prime_count_bound(uint64_t start, uint64_t stop);

SIEVEKIT_API sievekit_status sievekit_fill_primes(uint64_t start, uint64_t stop, uint64_t* out, size_t capacity,
                                                  size_t* count, const sievekit_options* options);
SIEVEKIT_API sievekit_status sievekit_fill_primes32(uint64_t start, uint64_t stop, uint32_t* out,
                                                    size_t capacity, size_t* count,
                                                    const sievekit_options* options);

/* Called in order on the calling thread. The primes are valid only during the call. Nonzero cancels the job. */
typedef int (*sievekit_block_visitor)(const uint64_t* primes, size_t count, void* context);

SIEVEKIT_API sievekit_status sievekit_for_each_prime_block(uint64_t start, uint64_t stop,
                                                           sievekit_block_visitor visit, void* context,
                                                           const sievekit_options* options);

/* n counts from 1; "after" and "before" are strict. */
/* Writes the first n primes that are `start` or more. */
SIEVEKIT_API sievekit_status sievekit_first_primes(size_t n, uint64_t start, uint64_t* out,
                                                   const sievekit_options* options);

SIEVEKIT_API sievekit_status sievekit_nth_prime(uint64_t n, uint64_t* prime, const sievekit_options* options);
SIEVEKIT_API sievekit_status sievekit_nth_prime_after(uint64_t n, uint64_t x, uint64_t* prime,
                                                      const sievekit_options* options);
SIEVEKIT_API sievekit_status sievekit_nth_prime_before(uint64_t n, uint64_t x, uint64_t* prime,
                                                       const sievekit_options* options);
SIEVEKIT_API sievekit_status sievekit_next_prime(uint64_t x, uint64_t* prime);
SIEVEKIT_API sievekit_status sievekit_prev_prime(uint64_t x, uint64_t* prime);

/* 1 or 0. */
SIEVEKIT_API int sievekit_is_prime(uint64_t n);

#define SIEVEKIT_MAX_FACTORS 63

/* The prime factors, ascending and with repeats; none for 0 and 1. */
SIEVEKIT_API sievekit_status sievekit_factor(uint64_t n, uint64_t* out, size_t capacity, size_t* count);

/* The iterator. One thread at a time may use it. */

typedef struct sievekit_iterator sievekit_iterator;

/* At first, next gives the least prime >= x and prev the greatest <= x; then each gives the neighbour of the
 * prime last returned. Off either end the prime is 0. */
SIEVEKIT_API sievekit_status sievekit_iterator_new(uint64_t x, sievekit_iterator** iterator,
                                                   const sievekit_options* options);
SIEVEKIT_API void sievekit_iterator_free(sievekit_iterator* iterator);
SIEVEKIT_API sievekit_status sievekit_iterator_next(sievekit_iterator* iterator, uint64_t* prime);
SIEVEKIT_API sievekit_status sievekit_iterator_prev(sievekit_iterator* iterator, uint64_t* prime);

/* The same as `count` calls of next, but faster. */
SIEVEKIT_API sievekit_status sievekit_iterator_fill(sievekit_iterator* iterator, uint64_t* out, size_t count);

/* Little above stop_hint is sieved until the iterator gets there; UINT64_MAX for no hint. */
SIEVEKIT_API sievekit_status sievekit_iterator_jump_to(sievekit_iterator* iterator, uint64_t x,
                                                       uint64_t stop_hint);

/* Tables. A function is "spf", "gpf", "phi", "mu", "tau", "sigma", "omega", "bigomega" or "liouville". */

typedef enum sievekit_type {
  SIEVEKIT_UINT8 = 0,
  SIEVEKIT_INT8 = 1,
  SIEVEKIT_UINT16 = 2,
  SIEVEKIT_INT16 = 3,
  SIEVEKIT_UINT32 = 4,
  SIEVEKIT_INT32 = 5,
  SIEVEKIT_UINT64 = 6,
  SIEVEKIT_INT64 = 7
} sievekit_type;

/* Sets out[i], of the given type, to the function's value at start + i, for i below `count`. */
SIEVEKIT_API sievekit_status sievekit_fill_table(const char* function, uint64_t start, sievekit_type type,
                                                 void* out, size_t count, const sievekit_options* options);
SIEVEKIT_API sievekit_status sievekit_sum_table(const char* function, uint64_t start, uint64_t stop,
                                                sievekit_int128* sum, const sievekit_options* options);

/* Files. A NULL format is taken from the file or its extension. Threads may share an open file. */

#define SIEVEKIT_FORCE 1U  /* Replace a file that exists. */
#define SIEVEKIT_RESUME 2U /* Continue an unfinished file of the same job. */

SIEVEKIT_API sievekit_status sievekit_write_primes(uint64_t start, uint64_t stop, const char* path,
                                                   const char* format, unsigned flags,
                                                   const sievekit_options* options);

typedef struct sievekit_file sievekit_file;

SIEVEKIT_API sievekit_status sievekit_file_open(const char* path, const char* format, sievekit_file** file,
                                                const sievekit_options* options);
SIEVEKIT_API void sievekit_file_free(sievekit_file* file);

/* Stored in a .primes file, and otherwise the first prime to the last. */
SIEVEKIT_API sievekit_status sievekit_file_range(const sievekit_file* file, uint64_t* start, uint64_t* stop);
SIEVEKIT_API sievekit_status sievekit_file_count(const sievekit_file* file, uint64_t start, uint64_t stop,
                                                 uint64_t* count, const sievekit_options* options);
SIEVEKIT_API sievekit_status sievekit_file_nth(const sievekit_file* file, uint64_t n, uint64_t* prime,
                                               const sievekit_options* options);
SIEVEKIT_API sievekit_status sievekit_file_fill(const sievekit_file* file, uint64_t start, uint64_t stop,
                                                uint64_t* out, size_t capacity, size_t* count,
                                                const sievekit_options* options);

/* Checks that the file holds exactly the primes from start to stop, by sieving them again. */
SIEVEKIT_API sievekit_status sievekit_file_verify(const sievekit_file* file, uint64_t start, uint64_t stop,
                                                  const sievekit_options* options);

/* Games */

typedef enum sievekit_play { SIEVEKIT_NORMAL = 0, SIEVEKIT_MISERE = 1 } sievekit_play;

/* The caller sets the first two fields, and the solver the others. */
typedef struct sievekit_outcome {
  uint64_t* after; /* for the heaps after the least winning move; NULL if they are not wanted */
  size_t capacity; /* one more than the number of heaps is always enough */
  size_t count;    /* of those heaps; 0 if there is no winning move to make */
  int first_wins;
} sievekit_outcome;

SIEVEKIT_API sievekit_status sievekit_solve_bash(uint64_t heap, uint64_t most, sievekit_play play,
                                                 sievekit_outcome* outcome);
SIEVEKIT_API sievekit_status sievekit_solve_wythoff(uint64_t a, uint64_t b, sievekit_outcome* outcome);
SIEVEKIT_API sievekit_status sievekit_solve_nim(const uint64_t* heaps, size_t count, sievekit_play play,
                                                sievekit_outcome* outcome);

/* A heap game, such as "1,3,4", "squares" or ".77". Threads may share it. */
typedef struct sievekit_rule sievekit_rule;

SIEVEKIT_API sievekit_status sievekit_rule_new(const char* text, sievekit_rule** rule);
SIEVEKIT_API void sievekit_rule_free(sievekit_rule* rule);

/* Sets out[i] to the Sprague-Grundy value of heap i, for i below `count`. */
SIEVEKIT_API sievekit_status sievekit_fill_sg_table(const sievekit_rule* rule, uint32_t* out, size_t count,
                                                    const sievekit_options* options);
SIEVEKIT_API sievekit_status sievekit_sg_value(const sievekit_rule* rule, uint64_t heap, uint32_t* value,
                                               const sievekit_options* options);

/* Proved from at most `limit` heaps. */
SIEVEKIT_API sievekit_status sievekit_sg_period(const sievekit_rule* rule, uint64_t limit, uint64_t* preperiod,
                                                uint64_t* period, const sievekit_options* options);
SIEVEKIT_API sievekit_status sievekit_solve_sum(const sievekit_rule* rule, const uint64_t* heaps, size_t count,
                                                sievekit_outcome* outcome, const sievekit_options* options);

#ifdef __cplusplus
}
#endif

#endif
