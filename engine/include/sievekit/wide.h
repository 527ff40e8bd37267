/* The C interface for numbers up to 2^128 - 1. Each function does what its namesake in sievekit.h does. */
#ifndef SIEVEKIT_WIDE_H
#define SIEVEKIT_WIDE_H

#include "sievekit/sievekit.h"

#ifdef __cplusplus
extern "C" {
#endif

/* high * 2^64 + low. */
typedef struct sievekit_uint128 {
  uint64_t low;
  uint64_t high;
} sievekit_uint128;

/* An exact sum: high * 2^128 + low. */
typedef struct sievekit_wide_sum {
  sievekit_uint128 low;
  uint64_t high;
} sievekit_wide_sum;

#define SIEVEKIT_WIDE_TEXT_SIZE 60

/* These write the decimal digits and a closing 0, and return `text`. */
SIEVEKIT_API char* sievekit_uint128_text(sievekit_uint128 value, char text[SIEVEKIT_WIDE_TEXT_SIZE]);
SIEVEKIT_API char* sievekit_wide_sum_text(sievekit_wide_sum value, char text[SIEVEKIT_WIDE_TEXT_SIZE]);
/* Reads a number as the command line does, such as "1e30" or "2^127-1". */
SIEVEKIT_API sievekit_status sievekit_uint128_parse(const char* text, sievekit_uint128* value);

/* Single numbers */

#define SIEVEKIT_WIDE_MAX_FACTORS 127

SIEVEKIT_API int sievekit_wide_is_prime(sievekit_uint128 n);
SIEVEKIT_API sievekit_status sievekit_wide_next_prime(sievekit_uint128 x, sievekit_uint128* prime);
SIEVEKIT_API sievekit_status sievekit_wide_prev_prime(sievekit_uint128 x, sievekit_uint128* prime);
SIEVEKIT_API sievekit_status sievekit_wide_nth_prime_after(uint64_t n, sievekit_uint128 x,
                                                           sievekit_uint128* prime,
                                                           const sievekit_options* options);
SIEVEKIT_API sievekit_status sievekit_wide_nth_prime_before(uint64_t n, sievekit_uint128 x,
                                                            sievekit_uint128* prime,
                                                            const sievekit_options* options);
SIEVEKIT_API sievekit_status sievekit_wide_factor(sievekit_uint128 n, sievekit_uint128* out, size_t capacity,
                                                  size_t* count);

/* Ranges. A NULL pattern stands for all the primes. */

SIEVEKIT_API sievekit_status sievekit_wide_count_matches(const sievekit_pattern* pattern,
                                                         sievekit_uint128 start, sievekit_uint128 stop,
                                                         uint64_t* count, const sievekit_options* options);
SIEVEKIT_API sievekit_status sievekit_wide_sum_matches(const sievekit_pattern* pattern, sievekit_uint128 start,
                                                       sievekit_uint128 stop, sievekit_wide_sum* sum,
                                                       const sievekit_options* options);
SIEVEKIT_API sievekit_status sievekit_wide_count_by_residue(const sievekit_pattern* pattern,
                                                            sievekit_uint128 start, sievekit_uint128 stop,
                                                            uint64_t modulus, sievekit_count_visitor visit,
                                                            void* context, const sievekit_options* options);

/* Each member is the origin plus an offset. With forms, a block has only each match's n. */
typedef int (*sievekit_offset_visitor)(sievekit_uint128 origin, const uint64_t* offsets, size_t count,
                                       void* context);
SIEVEKIT_API sievekit_status sievekit_wide_for_each_match_block(const sievekit_pattern* pattern,
                                                                sievekit_uint128 start, sievekit_uint128 stop,
                                                                sievekit_offset_visitor visit, void* context,
                                                                const sievekit_options* options);

/* The same for the first n matches from `start` on, however far they are. */
SIEVEKIT_API sievekit_status sievekit_wide_for_first_matches(const sievekit_pattern* pattern, uint64_t n,
                                                             sievekit_uint128 start,
                                                             sievekit_offset_visitor visit, void* context,
                                                             const sievekit_options* options);

/* The matches that Hardy and Littlewood expect, and the time to within a factor of about three. Unless the
 * pattern is admissible, the prime divides a member of every would-be match; otherwise it is 0. */
typedef struct sievekit_forecast {
  double matches;
  double seconds;
  uint64_t forbidding_prime;
} sievekit_forecast;
SIEVEKIT_API sievekit_status sievekit_wide_forecast_matches(const sievekit_pattern* pattern,
                                                            sievekit_uint128 start, sievekit_uint128 stop,
                                                            sievekit_forecast* forecast,
                                                            const sievekit_options* options);

typedef int (*sievekit_wide_total_visitor)(sievekit_uint128 x, uint64_t residue, sievekit_wide_sum total,
                                           void* context);
SIEVEKIT_API sievekit_status sievekit_wide_for_each_running_total(
    const sievekit_pattern* pattern, sievekit_uint128 start, sievekit_uint128 stop, uint64_t step,
    sievekit_total total, uint64_t modulus, sievekit_wide_total_visitor visit, void* context,
    const sievekit_options* options);

typedef int (*sievekit_wide_gap_visitor)(sievekit_uint128 prime, uint64_t size, void* context);
SIEVEKIT_API sievekit_status sievekit_wide_for_each_gap(sievekit_uint128 start, sievekit_uint128 stop,
                                                        sievekit_gaps which, uint64_t least,
                                                        sievekit_wide_gap_visitor visit, void* context,
                                                        const sievekit_options* options);
SIEVEKIT_API sievekit_status sievekit_wide_shard(const sievekit_pattern* pattern, uint64_t index,
                                                 uint64_t count, sievekit_uint128* start,
                                                 sievekit_uint128* stop);
SIEVEKIT_API sievekit_status sievekit_wide_shard_gaps(uint64_t index, uint64_t count, sievekit_uint128* start,
                                                      sievekit_uint128* stop);
SIEVEKIT_API sievekit_status sievekit_wide_gap_histogram(sievekit_uint128 start, sievekit_uint128 stop,
                                                         sievekit_count_visitor visit, void* context,
                                                         const sievekit_options* options);

/* The iterator, which can cross 2^64 */

typedef struct sievekit_wide_iterator sievekit_wide_iterator;

SIEVEKIT_API sievekit_status sievekit_wide_iterator_new(sievekit_uint128 x, sievekit_wide_iterator** iterator,
                                                        const sievekit_options* options);
SIEVEKIT_API void sievekit_wide_iterator_free(sievekit_wide_iterator* iterator);
SIEVEKIT_API sievekit_status sievekit_wide_iterator_next(sievekit_wide_iterator* iterator,
                                                         sievekit_uint128* prime);
SIEVEKIT_API sievekit_status sievekit_wide_iterator_prev(sievekit_wide_iterator* iterator,
                                                         sievekit_uint128* prime);
SIEVEKIT_API sievekit_status sievekit_wide_iterator_jump_to(sievekit_wide_iterator* iterator,
                                                            sievekit_uint128 x);

/* Files */

SIEVEKIT_API sievekit_status sievekit_wide_write_matches(const sievekit_pattern* pattern,
                                                         sievekit_uint128 start, sievekit_uint128 stop,
                                                         const char* path, const char* format, unsigned flags,
                                                         const sievekit_options* options);

typedef struct sievekit_wide_file sievekit_wide_file;

SIEVEKIT_API sievekit_status sievekit_wide_file_open(const char* path, const char* format,
                                                     sievekit_wide_file** file,
                                                     const sievekit_options* options);
SIEVEKIT_API void sievekit_wide_file_free(sievekit_wide_file* file);
SIEVEKIT_API sievekit_status sievekit_wide_file_range(const sievekit_wide_file* file, sievekit_uint128* start,
                                                      sievekit_uint128* stop);
SIEVEKIT_API sievekit_status sievekit_wide_file_count(const sievekit_wide_file* file, sievekit_uint128 start,
                                                      sievekit_uint128 stop, uint64_t* count,
                                                      const sievekit_options* options);
SIEVEKIT_API sievekit_status sievekit_wide_file_nth(const sievekit_wide_file* file, uint64_t n,
                                                    sievekit_uint128* prime, const sievekit_options* options);
SIEVEKIT_API sievekit_status sievekit_wide_file_for_each_block(const sievekit_wide_file* file,
                                                               sievekit_uint128 start, sievekit_uint128 stop,
                                                               sievekit_offset_visitor visit, void* context,
                                                               const sievekit_options* options);
SIEVEKIT_API sievekit_status sievekit_wide_file_verify(const sievekit_wide_file* file, sievekit_uint128 start,
                                                       sievekit_uint128 stop, const sievekit_options* options);

#ifdef __cplusplus
}
#endif

#endif
