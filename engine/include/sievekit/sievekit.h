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
  /* For counts, sums and gaps: a file in which the job records its work, so that it can go on after a kill. */
  const char* checkpoint;
} sievekit_options;

#define SIEVEKIT_OPTIONS_INIT \
  { sizeof(sievekit_options), 0, 0, NULL, NULL, NULL, NULL, NULL }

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

/* Called in no order, from many threads at once. No two calls at one time have the same `worker`. */
typedef int (*sievekit_worker_visitor)(const uint64_t* primes, size_t count, unsigned worker, void* context);
SIEVEKIT_API sievekit_status sievekit_for_each_prime_block_unordered(uint64_t start, uint64_t stop,
                                                                     sievekit_worker_visitor visit,
                                                                     void* context,
                                                                     const sievekit_options* options);
/* Every `worker` is below this. */
SIEVEKIT_API sievekit_status sievekit_worker_count(unsigned* count, const sievekit_options* options);

/* Writes the first n primes that are `start` or more. */
SIEVEKIT_API sievekit_status sievekit_first_primes(size_t n, uint64_t start, uint64_t* out,
                                                   const sievekit_options* options);

/* n counts from 1; "after" and "before" are strict. */
SIEVEKIT_API sievekit_status sievekit_nth_prime(uint64_t n, uint64_t* prime, const sievekit_options* options);
SIEVEKIT_API sievekit_status sievekit_nth_prime_after(uint64_t n, uint64_t x, uint64_t* prime,
                                                      const sievekit_options* options);
SIEVEKIT_API sievekit_status sievekit_nth_prime_before(uint64_t n, uint64_t x, uint64_t* prime,
                                                       const sievekit_options* options);
SIEVEKIT_API sievekit_status sievekit_next_prime(uint64_t x, uint64_t* prime);
SIEVEKIT_API sievekit_status sievekit_prev_prime(uint64_t x, uint64_t* prime);

/* 1 or 0. */
SIEVEKIT_API int sievekit_is_prime(uint64_t n);

/* These set out[i] to the answer for numbers[i], which may come in any order. */
SIEVEKIT_API sievekit_status sievekit_is_prime_each(const uint64_t* numbers, size_t count, uint8_t* out,
                                                    const sievekit_options* options);
SIEVEKIT_API sievekit_status sievekit_prime_pi_each(const uint64_t* numbers, size_t count, uint64_t* out,
                                                    const sievekit_options* options);
SIEVEKIT_API sievekit_status sievekit_nth_prime_each(const uint64_t* numbers, size_t count, uint64_t* out,
                                                     const sievekit_options* options);
SIEVEKIT_API sievekit_status sievekit_next_prime_each(const uint64_t* numbers, size_t count, uint64_t* out,
                                                      const sievekit_options* options);
SIEVEKIT_API sievekit_status sievekit_prev_prime_each(const uint64_t* numbers, size_t count, uint64_t* out,
                                                      const sievekit_options* options);

/* Factors */

#define SIEVEKIT_MAX_FACTORS 63

/* The prime factors, ascending and with repeats; none for 0 and 1. */
SIEVEKIT_API sievekit_status sievekit_factor(uint64_t n, uint64_t* out, size_t capacity, size_t* count);

/* The factors of numbers[i] are out[offsets[i]] up to, and without, out[offsets[i + 1]]. */
SIEVEKIT_API sievekit_status sievekit_factor_each(const uint64_t* numbers, size_t count, uint64_t* offsets,
                                                  uint64_t* out, size_t capacity,
                                                  const sievekit_options* options);

/* The factors of first + i end at primes[ends[i]], where those of the next number begin. Called in order. */
typedef int (*sievekit_factor_visitor)(uint64_t first, const uint32_t* ends, size_t count,
                                       const uint64_t* primes, void* context);
SIEVEKIT_API sievekit_status sievekit_for_each_factor_block(uint64_t start, uint64_t stop,
                                                            sievekit_factor_visitor visit, void* context,
                                                            const sievekit_options* options);

/* Least prime factors up to a limit below 2^32. Threads may share it. */
typedef struct sievekit_factor_table sievekit_factor_table;
SIEVEKIT_API sievekit_status sievekit_factor_table_new(uint64_t limit, sievekit_factor_table** table,
                                                       const sievekit_options* options);
SIEVEKIT_API void sievekit_factor_table_free(sievekit_factor_table* table);
SIEVEKIT_API sievekit_status sievekit_factor_table_least(const sievekit_factor_table* table, uint64_t n,
                                                         uint64_t* prime);
SIEVEKIT_API sievekit_status sievekit_factor_table_factor(const sievekit_factor_table* table, uint64_t n,
                                                          uint64_t* out, size_t capacity, size_t* count);

/* Patterns and residue classes. Where a job takes a pattern, NULL stands for all the primes. */

typedef struct sievekit_pattern sievekit_pattern;

/* The offsets start at 0 and ascend. The one offset 0 matches every prime. */
SIEVEKIT_API sievekit_status sievekit_pattern_new(const uint64_t* offsets, size_t count,
                                                  sievekit_pattern** pattern);
SIEVEKIT_API sievekit_status sievekit_pattern_new_tuplet(size_t members, sievekit_pattern** pattern);
/* The forms are text such as "2n+1,4n-3". */
SIEVEKIT_API sievekit_status sievekit_pattern_new_forms(const char* forms, sievekit_pattern** pattern);
/* From now on it matches only first members that are congruent to the residue. */
SIEVEKIT_API sievekit_status sievekit_pattern_set_class(sievekit_pattern* pattern, uint64_t residue,
                                                        uint64_t modulus);
/* From now on, only the matches that have no other prime between their members. */
SIEVEKIT_API sievekit_status sievekit_pattern_set_consecutive(sievekit_pattern* pattern);
SIEVEKIT_API size_t sievekit_pattern_members(const sievekit_pattern* pattern);
SIEVEKIT_API void sievekit_pattern_free(sievekit_pattern* pattern);

SIEVEKIT_API sievekit_status sievekit_count_matches(const sievekit_pattern* pattern, uint64_t start,
                                                    uint64_t stop, uint64_t* count,
                                                    const sievekit_options* options);
/* The sum of their first members. */
SIEVEKIT_API sievekit_status sievekit_sum_matches(const sievekit_pattern* pattern, uint64_t start,
                                                  uint64_t stop, sievekit_int128* sum,
                                                  const sievekit_options* options);
/* A block has the members of whole matches, and its count is that of the members. */
SIEVEKIT_API sievekit_status sievekit_for_each_match_block(const sievekit_pattern* pattern, uint64_t start,
                                                           uint64_t stop, sievekit_block_visitor visit,
                                                           void* context, const sievekit_options* options);

/* `map` makes the summary of a block, in `summary_size` bytes that start as zeros, and is called from many
 * threads at once. `merge` adds one to the total, in order and on the calling thread. Nonzero from either
 * cancels the job. */
typedef int (*sievekit_block_map)(const uint64_t* members, size_t count, void* summary, void* context);
typedef int (*sievekit_summary_merge)(void* total, const void* summary, void* context);
SIEVEKIT_API sievekit_status sievekit_reduce_blocks(const sievekit_pattern* pattern, uint64_t start,
                                                    uint64_t stop, size_t summary_size, sievekit_block_map map,
                                                    sievekit_summary_merge merge, void* total, void* context,
                                                    const sievekit_options* options);

/* Called with ascending keys. */
typedef int (*sievekit_count_visitor)(uint64_t key, uint64_t count, void* context);
SIEVEKIT_API sievekit_status sievekit_count_by_residue(const sievekit_pattern* pattern, uint64_t start,
                                                       uint64_t stop, uint64_t modulus,
                                                       sievekit_count_visitor visit, void* context,
                                                       const sievekit_options* options);

/* Running totals: from start to each positive multiple of the step in the range, and to stop. With a modulus
 * other than 0, each residue class has its own. */
typedef enum sievekit_total { SIEVEKIT_COUNT = 0, SIEVEKIT_SUM = 1 } sievekit_total;
typedef int (*sievekit_total_visitor)(uint64_t x, uint64_t residue, sievekit_int128 total, void* context);
SIEVEKIT_API sievekit_status sievekit_for_each_running_total(const sievekit_pattern* pattern, uint64_t start,
                                                             uint64_t stop, uint64_t step, sievekit_total total,
                                                             uint64_t modulus, sievekit_total_visitor visit,
                                                             void* context, const sievekit_options* options);

/* Gaps. `least` matters only to SIEVEKIT_GAPS_AT_LEAST. */

typedef enum sievekit_gaps {
  SIEVEKIT_GAPS_RECORDS = 0,
  SIEVEKIT_GAPS_AT_LEAST = 1,
  SIEVEKIT_GAPS_FIRST = 2
} sievekit_gaps;
typedef int (*sievekit_gap_visitor)(uint64_t prime, uint64_t size, void* context);
SIEVEKIT_API sievekit_status sievekit_for_each_gap(uint64_t start, uint64_t stop, sievekit_gaps which,
                                                   uint64_t least, sievekit_gap_visitor visit, void* context,
                                                   const sievekit_options* options);
/* The keys are the sizes that occur. */
/* These narrow a range to its part `index` (from 1) of `count`. The parts' counts and sums add up, and their
 * gaps of a least size, or their histograms, join. */
SIEVEKIT_API sievekit_status sievekit_shard(const sievekit_pattern* pattern, uint64_t index, uint64_t count,
                                            uint64_t* start, uint64_t* stop);
SIEVEKIT_API sievekit_status sievekit_shard_gaps(uint64_t index, uint64_t count, uint64_t* start,
                                                 uint64_t* stop);

SIEVEKIT_API sievekit_status sievekit_gap_histogram(uint64_t start, uint64_t stop, sievekit_count_visitor visit,
                                                    void* context, const sievekit_options* options);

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

/* Sets out[i] to the value at numbers[i]. */
SIEVEKIT_API sievekit_status sievekit_fill_table_at(const char* function, const uint64_t* numbers,
                                                    sievekit_type type, void* out, size_t count,
                                                    const sievekit_options* options);

/* Several functions from one pass: column c is out[c], of types[c]. */
SIEVEKIT_API sievekit_status sievekit_fill_tables(const char* const* functions, size_t columns, uint64_t start,
                                                  const sievekit_type* types, void* const* out, size_t count,
                                                  const sievekit_options* options);

/* The values at first, first + 1, ..., with each column in its function's own type. Called in order. */
typedef int (*sievekit_table_visitor)(uint64_t first, size_t count, const sievekit_type* types,
                                      const void* const* values, void* context);
SIEVEKIT_API sievekit_status sievekit_for_each_table_block(const char* const* functions, size_t columns,
                                                           uint64_t start, uint64_t stop,
                                                           sievekit_table_visitor visit, void* context,
                                                           const sievekit_options* options);

/* Running sums, with one for each function. */
typedef int (*sievekit_sums_visitor)(uint64_t x, const sievekit_int128* sums, void* context);
SIEVEKIT_API sievekit_status sievekit_for_each_running_table_sum(const char* const* functions, size_t columns,
                                                                 uint64_t start, uint64_t stop, uint64_t step,
                                                                 sievekit_sums_visitor visit, void* context,
                                                                 const sievekit_options* options);

/* Set out[i] to the product, or the sum, of at(p, k) over the prime powers p^k that exactly divide start + i,
 * modulo 2^64. `at` is called from many threads at once. */
typedef uint64_t (*sievekit_prime_power)(uint64_t prime, unsigned exponent, void* context);
SIEVEKIT_API sievekit_status sievekit_fill_multiplicative(sievekit_prime_power at, void* context,
                                                          uint64_t start, uint64_t* out, size_t count,
                                                          const sievekit_options* options);
SIEVEKIT_API sievekit_status sievekit_fill_additive(sievekit_prime_power at, void* context, uint64_t start,
                                                    uint64_t* out, size_t count,
                                                    const sievekit_options* options);

/* Files. A NULL format is taken from the file or its extension. Threads may share an open file. */

#define SIEVEKIT_FORCE 1U  /* Replace a file that exists. */
#define SIEVEKIT_RESUME 2U /* Continue an unfinished file of the same job. */

SIEVEKIT_API sievekit_status sievekit_write_primes(uint64_t start, uint64_t stop, const char* path,
                                                   const char* format, unsigned flags,
                                                   const sievekit_options* options);
SIEVEKIT_API sievekit_status sievekit_write_matches(const sievekit_pattern* pattern, uint64_t start,
                                                    uint64_t stop, const char* path, const char* format,
                                                    unsigned flags, const sievekit_options* options);
SIEVEKIT_API sievekit_status sievekit_write_gaps(uint64_t start, uint64_t stop, sievekit_gaps which,
                                                 uint64_t least, const char* path, const char* format,
                                                 unsigned flags, const sievekit_options* options);
SIEVEKIT_API sievekit_status sievekit_write_tables(const char* const* functions, size_t columns, uint64_t start,
                                                   uint64_t stop, const char* path, const char* format,
                                                   unsigned flags, const sievekit_options* options);
SIEVEKIT_API sievekit_status sievekit_write_factors(uint64_t start, uint64_t stop, const char* path,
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
SIEVEKIT_API sievekit_status sievekit_solve_misere_wythoff(uint64_t a, uint64_t b, sievekit_outcome* outcome);
SIEVEKIT_API sievekit_status sievekit_solve_nim(const uint64_t* heaps, size_t count, sievekit_play play,
                                                sievekit_outcome* outcome);

/* A heap game, such as "1,3,4", "squares", ".77" or "wythoff". Threads may share it. */
typedef struct sievekit_rule sievekit_rule;

SIEVEKIT_API sievekit_status sievekit_rule_new(const char* text, sievekit_rule** rule);
SIEVEKIT_API void sievekit_rule_free(sievekit_rule* rule);

/* Misere play has only sievekit_solve_sum, with one position. */
SIEVEKIT_API sievekit_status sievekit_rule_set_play(sievekit_rule* rule, sievekit_play play);

/* For a game of two heaps. Sets out[a * columns + b] to the value of the heaps a and b. */
SIEVEKIT_API sievekit_status sievekit_fill_sg_board(const sievekit_rule* rule, uint32_t* out, size_t rows,
                                                    size_t columns, const sievekit_options* options);
SIEVEKIT_API sievekit_status sievekit_sg_board_value(const sievekit_rule* rule, uint64_t a, uint64_t b,
                                                     uint32_t* value, const sievekit_options* options);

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
