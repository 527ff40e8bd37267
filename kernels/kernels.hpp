// The inner loops, as one table of functions per instruction set. A job picks its table once.
// Kernels work on the caller's memory: they do not allocate, start threads or do I/O.
#pragma once

#include <array>
#include <span>

#include "kernels/floating_point.hpp"
#include "kernels/types.hpp"

namespace sievekit::detail {

// A plane is a bit array over an arithmetic progression, in which a set bit is a term that is crossed off.
// Planes are allocated in whole steps of this many bytes, which is what `presieve` keeps in registers.
inline constexpr u32 kPlaneStep = 512;

// `extract` takes at most this many bitmap bytes, so that offsets fit 16 bits and results stay in L1.
inline constexpr size_t kExtractBytes = 1024;

// Vector stores may run this many elements past the last result.
inline constexpr size_t kOverrun = 64;

// The repeating bytes that a few small primes cross off. A shared table holds period + kPlaneStep of them.
struct PresieveBuffer {
  u32 start;    // where they lie in the table
  u32 period;   // in bytes
  u32 advance;  // kPlaneStep % period
  u32 phase;    // the byte that comes next
};

// From one residue to the next, each prime's first multiple moves by `step` rows, modulo the prime.
struct ResidueSteps {
  std::span<const u32> primes;
  const u32* step;
};

// The primes and steps that a caller will need next, as many of each as it crosses off now. Fetching them
// meanwhile hides the time that memory takes, which is a twelfth of a count at 1e16.
struct UpcomingPrimes {
  const u32* primes;
  const u32* steps;

  [[nodiscard, gnu::always_inline]] UpcomingPrimes from(size_t index) const {
    return {primes + index, steps + index};
  }
  [[gnu::always_inline]] void fetch(size_t index) const {
    __builtin_prefetch(primes + index);
    __builtin_prefetch(steps + index);
  }
};

// The bucket sieve skips the multiples of 2, 3, 5, 7 and 11: the wheel or the pre-sieve has removed them.
inline constexpr u32 kMultiplierWheel = 2310;

// It lists the multiples of these primes too, but then drops them, which is a quarter of all. Testing for one
// more prime would cost as much as the multiples that it spares.
inline constexpr std::array<u32, 6> kDroppedFactors{13, 17, 19, 23, 29, 31};
inline constexpr u32 kDroppedProduct = 13 * 17 * 19 * 23 * 29 * 31;

// Half of an offset in a window, with up to kDroppedProduct added, has to fit 32 bits.
inline constexpr u64 kMaxWindowWidth = 2 * u64{kMax32 - kDroppedProduct};

// Vectors find the multiples of the primes below the first of these, and scalar divisions those of the others.
inline constexpr u64 kMaxVectorBucketPrime = u64{1} << 35;
inline constexpr u64 kMaxBucketPrime = u64{1} << 41;

// The least composite that passes strong tests to the first 13 prime bases: 3317044064679887385961981.
inline constexpr u128 kFirstUnproved = u128{3'317'044'064'679} * 1'000'000'000'000 + 887'385'961'981;
static_assert(kFirstUnproved < u128{kMaxBucketPrime} * kMaxBucketPrime);

// Some numbers from `origin` on, and the multipliers worth trying there.
struct MultiplesWindow {
  u128 origin;      // a multiple of the wheel
  u64 width;        // at most kMaxWindowWidth
  u32 wheel;        // 30, 210 or 2310
  u32 block_shift;  // log2 of the rows in a block
  const u32* rank;  // rank[m]: how many multipliers lie below m
  const u32* half;  // half[j] = (m - 1) / 2 for the j-th number m coprime to kMultiplierWheel
};

// Each L2 block has a bucket per worker, holding multiples to cross off. They collect in a write buffer, which
// is copied to the bucket when it is full. The tables are indexed by multiple >> block_shift.
inline constexpr u32 kWriteBufferEntries = 48;
inline constexpr u32 kWriteBufferSize = 64;  // with room to run over; a buffer is aligned to its size
struct Buckets {
  u32** cursors;        // where each buffer's next multiple goes
  u32* counts;          // the multiples in each bucket
  u32* const* buckets;  // aligned to a cache line
  u32 capacity;         // a multiple of kWriteBufferEntries
  u32 block_shift;
  void (*overflow)(const void* context, const u32* buffer);  // takes a buffer for which its bucket has no room
  const void* context;
};

// How many multiples lie before a cursor in its write buffer.
inline size_t buffered(const u32* cursor) {
  return reinterpret_cast<std::uintptr_t>(cursor) % (kWriteBufferSize * sizeof(u32)) / sizeof(u32);
}

// A number in the linear sieve's table: its least prime factor, up to kNoLeastFactor, above its own low 16
// bits.
inline constexpr u32 kNoLeastFactor = 0x7FFF;  // stands for that or more, and for a prime
constexpr u32 rough_entry(u64 number, u64 least_factor) {
  return static_cast<u32>((least_factor < kNoLeastFactor ? least_factor : kNoLeastFactor) << 16 |
                          (number & 0xFFFFU));
}

// The products of a cofactor with `count` consecutive items of a table, after which kOverrun more can be read.
struct ProductRun {
  const u32* items;
  u32 count;
  u32 cofactor;
};

// A word of a mod-30 bitmap, which covers 120 numbers, with the count of the set bits before it. They
// lie together so that finding pi(n) costs one cache line.
struct RankedWord {
  static constexpr u64 kWidth = 120;
  u32 bits;
  u32 before;  // in a bitmap of primes, with 2, 3 and 5
};

// A number that the linear sieve multiplies by primes, from its own largest prime factor up.
struct Cofactor {
  u32 m;
  u32 largest;
};

// `find_runs` takes at most this many cofactors.
inline constexpr size_t kCofactorBatch = 256;

// Sieves blocks of one arithmetic function (see tables/power_sieve.hpp, which gives the sizes of the arrays).
struct TableKernel {
  void (*prepare)(void* presieved);
  void (*sieve)(void* presieved, void* scratch, u64 first, size_t size, std::span<const u32> primes,
                void* values);
};

// The Sprague-Grundy kernels work on this many neighbouring heaps at once.
inline constexpr size_t kGroupHeaps = 64;
inline constexpr u32 kMaxRowValues = 8192;

// The values that some heaps reach: bit v % 8 of bytes[v / 8 * spacing + heap], for v below 8 * value_groups.
struct Reached {
  u8* bytes;
  size_t spacing;
  size_t value_groups;
};

// How far the two stages of an elliptic curve go (see primality/curves.hpp).
inline constexpr u64 kCurveStride = 60;
struct CurveBounds {
  std::span<const u64> multiplier;  // that of stage 1, less its powers of 2, with the lowest word first
  u32 doublings;
  // For each g from 1: bit i is set if g * kCurveStride +- kResidues30[i] has a prime.
  std::span<const u8> pairs;
};

// Two-word curves fill the lanes of a vector.
template <class Word>
inline constexpr size_t kCurvesAtOnce = sizeof(Word) == sizeof(u64) ? 1 : 4;

// Curves with (A + 2) / 4 = a24, which start from the points (x : 1), in Montgomery form. A stage's result
// shares a factor with the modulus if the stage has found one.
template <class Word>
struct CurveTrials {
  using Each = std::array<Word, kCurvesAtOnce<Word>>;
  Each a24;
  Each x;
  Each first_stage;
  Each second_stage;
};

// A mod-30 bitmap in words of 240 numbers, with the count of the set bits before each word.
struct RankedBits {
  static constexpr u64 kWidth = 240;
  static constexpr size_t kWordsAtOnce = 16;
  const u64* words;
  const u32* before;
  u64 origin;  // a multiple of 30
};

// A mod-30 bitmap whose numbers are told apart by their classes, which are the residues coprime to a modulus.
struct ClassBits {
  RankedBits bits;  // with a count before each word for each class in turn
  u32 modulus;
  u32 classes;
  const u16* class_of;  // each residue; `classes` if it is in none
  const u16* products;  // of two classes, as a table
  // Word w has the row (first_row + 8 w) % rows, which has a mask of the word's bits for each class.
  const u64* masks;
  u32 rows;
  u32 first_row;
};

// Ascending numbers below 2^31 to divide by. Their reciprocals are quicker to use, but take more memory, and
// may be null.
struct Divisors {
  static constexpr size_t kBatch = 256;
  const u32* values;
  const double* reciprocals;
  size_t count;

  [[nodiscard]] Divisors batch_from(size_t first) const {
    const size_t size = count - first < kBatch ? count - first : kBatch;
    return {values + first, reciprocals != nullptr ? reciprocals + first : nullptr, size};
  }
};

// What a word of a mod-30 bitmap holds.
struct WordTally {
  u16 offsets;  // their sum, from the word's start
  u16 count;
};

// The pattern search sieves so many rows of a plane at once (see sieve/strips.hpp). A set bit is a survivor.
inline constexpr u32 kStripRows = 512;
struct alignas(64) Strip {
  std::array<u64, kStripRows / 64> words;
};
// It takes its primes in groups of so many, whose buffers' addresses fit the registers.
inline constexpr size_t kStripGroup = 8;
// So many strips take half of L1.
inline constexpr size_t kMaxBatchStrips = 256;
inline constexpr size_t kMaxListedStrips = 32;

// Strip s reads the buffer of prime i from byte starts[i] + phases[i] + its own phase for that prime.
struct StripBatch {
  const u8* table;
  const u32* starts;
  const u32* phases;
  const u16* strip_phases;  // by group, then by strip, then by prime of the group
  size_t groups;
  size_t strips;
};

// The kernels of the summatory functions divide numbers below this.
inline constexpr u64 kMaxQuotientDividend = u64{1} << 49;

// For games of two heaps: see games/board.hpp.
struct BoardCell {
  u32 column;
  u32 value;
};

// One row of a board. Each value has a block of words, with its bitsets at the same places. Any bitset may be
// read for kBoardPadding words past the row's end.
inline constexpr size_t kBoardPadding = 5;

struct BoardRow {
  // Where the row lies in a bitset of the cells that can move to the value.
  struct Line {
    u64 origin;  // the bit of column 0
    u64 run;     // the two words that hold the ends of the bitset's longest run of full words
  };
  // A single move, which leads here from a cell of this row or of a later one.
  struct Step {
    u64 origin;  // of that row's own bitset
    u64 across;
  };

  // Each value's block has the row in which each column has the value. The last line is then that of the
  // columns.
  struct Mirror {
    u64 row;
    u64 first_word;         // of those rows; 0 if the symmetry of the rule is not used
    size_t crossing_lines;  // so many need the cells left of the diagonal too
  };

  u64* unsolved;
  u64 first_word;  // those before it are 0
  u64 width;
  std::span<const Line> lines;  // the row's own bitset, if it has one, comes last
  size_t rays;                  // so many of the lines come from the rows above
  std::span<const Step> steps;
  std::span<const u64> strides;  // of the moves along the row that may be repeated, above 1
  bool has_each_value_once;      // since the stride 1 is a move
  Mirror mirror{};
};

// They need the default floating-point mode, which a job sets (see floating_point.hpp).
struct Kernels {
  const char* name;

  // Overwrites `tile` (whole steps) with the OR of the pre-sieve buffers, and advances their phases.
  void (*presieve)(std::span<u32> tile, const u8* table, std::span<PresieveBuffer> buffers);

  // Sets bits next[i], next[i] + primes[i], ... below `bits`, and leaves next[i] relative to `bits`.
  // The primes ascend and are below 2^30; next[i] < primes[i].
  void (*cross_off)(u32* plane, u32 bits, std::span<const u32> primes, u32* next, UpcomingPrimes upcoming);

  // out[i] = (zero[i] + residue * step[i] - row) mod primes[i], for ascending primes below 2^30 and a residue
  // below 2^20. A null `zero` stands for all zeros.
  void (*first_multiples)(const ResidueSteps& steps, const u32* zero, u32 residue, u64 row, u32* out);

  // out[i] = (base[i] + residue * step[i]) mod primes[i], which is quicker where the base is at hand.
  void (*shift_residue)(const ResidueSteps& steps, const u32* base, u32 residue, u32* out);

  u64 (*count_ones)(std::span<const u8> bytes);

  // Adds bit k of bytes[i] to counters[k * spacing + i], which is below 255.
  void (*add_bits)(std::span<const u8> bytes, u8* counters, size_t spacing);

  // Transposes eight planes, `spacing` words apart, into a mod-30 bitmap of the terms that are not crossed off.
  // Only the first `count` planes exist, and the others give no bits. Rounds `rows` up to a multiple of 256.
  void (*interleave)(const u32* planes, size_t count, size_t spacing, size_t rows, u8* bitmap);

  // Writes the numbers of a mod-30 bitmap that begins at `origin`, and returns how many there are.
  size_t (*extract)(std::span<const u8> bitmap, u64 origin, u64* out);

  // Like `extract`, but writes offsets from the bitmap's start, and may write up to kOverrun more.
  size_t (*extract_offsets)(std::span<const u8> bitmap, u16* out);

  // Writes ascending numbers as decimal lines, and returns the end of the text.
  char* (*format_lines)(std::span<const u64> numbers, char* out);

  // Lists the primes' multiples in the window that are coprime to kMultiplierWheel and kDroppedFactors, and
  // returns how many there are. `multiples` needs room for the dropped ones too. Each is key << block_shift |
  // its row in its block, where the b-th block of plane r has the key b * wheel / 2 + r / 2.
  size_t (*list_multiples)(const MultiplesWindow& window, std::span<const u64> primes, u32* multiples);

  // Appends each multiple to its bucket.
  void (*fill_buckets)(std::span<const u32> multiples, const Buckets& buckets);

  // Sets bit (multiple & mask) for each multiple of a bucket, and meanwhile fetches the words that will be
  // wanted next.
  void (*empty_bucket)(u32* plane, std::span<const u32> multiples, u32 mask, std::span<const u32> upcoming);

  // `items` has one item for each set bit of `words`. Finds the cofactors m that have products m * x from
  // `first` to `last`, x being such a number of at least m's largest factor. Writes the run of items and the
  // index of each, and returns how many they are. A run may be empty.
  size_t (*find_runs)(const RankedWord* words, const u32* items, std::span<const Cofactor> cofactors, u64 first,
                      u64 last, ProductRun* runs, u32* indices);

  // Each run has a prime p and rough entries. For those whose least factor is p or more, this sets the
  // product's bit in a mod-30 bitmap that begins at `origin`, and returns how many they are. All the products
  // are coprime to 30 and less than 65000 p above the origin.
  u64 (*cross_off_products)(u32* plane, u64 origin, std::span<const ProductRun> runs);

  // Sieves a batch of strips. Writes the numbers of those that have survivors, and returns how many they are.
  size_t (*sieve_strips)(const StripBatch& batch, Strip* strips, u16* live);

  // For at most kMaxListedStrips strips: writes strip * kStripRows + row for each survivor, in no order, and
  // returns how many they are.
  size_t (*list_survivors)(const Strip* strips, std::span<const u16> live, u32* survivors);

  // Indexed by kTableIndex<F>, for each function F of tables/functions.hpp.
  const TableKernel* tables;

  // Sums of a table's values. No byte is beyond -63 to 63.
  i64 (*sum_bytes)(std::span<const i8> values);
  u64 (*sum_words)(std::span<const u32> values);

  // sums[i + 1] = sums[i] + values[i], for values from -1 to 1.
  void (*running_sums)(std::span<const i8> values, i32* sums);
  // Adds up sums[v / n - origin] for `count` of the n that are coprime to 6. Number i of those, from 0, is 3i +
  // 1 + i % 2.
  i64 (*sum_at_quotients)(const i32* sums, u64 origin, u64 v, u64 first_index, size_t count);
  // For k = first + i, adds up sums[i + 1] - sums[i], which is from -1 to 1, times how many n up to v / k are
  // coprime to 6.
  i64 (*sum_coprime_counts)(const i32* sums, u64 first, size_t count, u64 v);

  // out[i] |= bytes[i - offset], for every offset. The size of `out` is a multiple of 64.
  void (*or_windows)(const u8* bytes, std::span<const u32> offsets, std::span<u8> out);

  // Writes to `out` the values heaps[i - moves[k]] ^ xors[k] of one group, which are below kMaxRowValues.
  // `rows` has a group's bytes for each value that `out` covers, and is clear before and after.
  void (*mark_rows)(const u16* heaps, std::span<const u32> moves, const u16* xors, u8* rows,
                    const Reached& out);

  // Keeps, in order, the wanted values that are no left[i] ^ right[i], and returns how many they are.
  size_t (*find_xors)(const u16* left, const u16* right, size_t pairs, std::span<u16> wanted);

  // Gives each of `count` values, at most 64, in turn to the unsolved cells of a row that cannot move to it.
  // Lists those cells, and returns their number.
  size_t (*place_values)(const BoardRow& row, u64* blocks, size_t block_words, u32 first_value, u32 count,
                         BoardCell* found);

  // ANDs the words, a multiple of RankedBits::kWordsAtOnce, with a pattern that repeats after `period` bytes,
  // from its byte `phase` on. The pattern goes on for so many words after its period.
  void (*and_repeating)(std::span<u64> words, const u8* pattern, u32 period, u32 phase);

  // Writes the number of set bits before each word, and returns their total. The words are a multiple of
  // RankedBits::kWordsAtOnce.
  u32 (*rank_words)(std::span<const u64> words, u32* before);

  // Adds up the set bits up to n / d for each divisor d. The bitmap holds every such quotient, and
  // they are below 2^48.
  u64 (*sum_ranks)(const RankedBits& bits, u64 n, Divisors divisors);

  // The same for the divisors with |least[i]| > prime, each with the sign of least[i]. Also returns the sum of
  // those signs.
  std::array<i64, 2> (*sum_signed_ranks)(const RankedBits& bits, u64 n, Divisors divisors, const i16* least,
                                         u32 prime);

  // For a batch of such divisors, writes which word holds n / d, and that word's bits up to there.
  void (*find_leaves)(const RankedBits& bits, u64 n, Divisors batch, u32* indices, u64* words);

  // As rank_words, for so many words and for each class. The totals follow the last word's counts.
  void (*rank_classes)(const ClassBits& bits, size_t words, u32* before);

  // Adds the set bits of each class, from a word on and up to n, to `counts`. It needs no counts of its own.
  void (*count_classes)(const ClassBits& bits, size_t first_word, u64 n, u64* counts);

  // As sum_signed_ranks, or with a null `least` as sum_ranks. A rank is added to the total of its class times
  // the divisor's, and a sign to the weight of the divisor's class.
  void (*sum_class_ranks)(const ClassBits& bits, u64 n, Divisors divisors, const i16* least, u32 prime,
                          u64* totals, u64* weights);

  // The words are a multiple of 8.
  void (*tally_words)(std::span<const u64> words, WordTally* tallies);

  // Moves the primes among odd candidates above 9 to the front, in order, and returns their number.
  size_t (*keep_primes)(std::span<u64> candidates);
  size_t (*keep_wide_primes)(std::span<u128> candidates);

  // The same for those that pass Fermat's test to base 2, as every prime does.
  size_t (*keep_probable_primes)(std::span<u64> candidates);
  size_t (*keep_wide_probable_primes)(std::span<u128> candidates);

  // Runs both stages of the curves modulo the odd n.
  void (*run_curves)(u64 n, CurveTrials<u64>& trials, const CurveBounds& bounds);
  void (*run_wide_curves)(u128 n, CurveTrials<u128>& trials, const CurveBounds& bounds);
};

// The sets that this CPU can run, slowest first.
std::span<const Kernels* const> supported_kernels();

const Kernels& portable_kernels();
#if defined(__x86_64__)
const Kernels& avx2_kernels();
const Kernels& avx512_kernels();
const Kernels& avx512vbmi2_kernels();
const Kernels& avx512intel_kernels();
const Kernels& avx512gather_kernels();
#elif defined(__aarch64__)
const Kernels& neon_kernels();
#endif

}  // namespace sievekit::detail
