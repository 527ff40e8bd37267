// pi, nth, next and prev at many points. Each is found by itself, from the one before by sieving across, or in
// a map of all the primes between them, as is cheapest.
#include "base/points.hpp"

#include "base/estimates.hpp"
#include "primes/prime_map.hpp"
#include "primes/sieve_run.hpp"
#include "sievekit/iterator.hpp"
#include "sievekit/primes.hpp"

namespace sievekit {

using namespace detail;

namespace {

using Points = std::span<const Point>;

// In nanoseconds on Zen 3: to list the primes among one number, to find a neighbouring prime by testing, to ask
// a map, and to start an iterator.
constexpr double kListNumber = 0.25;
constexpr double kFindNeighbour = 1000;
constexpr double kAskMap = 4;
constexpr double kStartWalk = 10'000;
// A map takes a byte for every twenty numbers. With this it is no larger than the arrays that would sort them.
constexpr u64 kMaxMappedPerNumber = 2 * sizeof(Point) * 20;
// Fewer steps are quicker one at a time.
constexpr u64 kMinFilledSteps = 16;

// Sets out[i] to answer(numbers[i]), which takes about so many nanoseconds.
template <class Answer>
void answer_each(Job& job, const char* method, double nanoseconds, std::span<const u64> numbers,
                 std::span<u64> out, const Answer& answer) {
  constexpr double kTaskNanoseconds = 1e6;
  const Partition batches({0, numbers.size() - 1}, saturating_cast(kTaskNanoseconds / nanoseconds));
  const Stage stage = job.plan(method, {"answer", batches.count(), numbers.size()}, {}, batches.count());
  execute(job, stage, [&](const Task& task) {
    const Range batch = batches[task.index];
    for (u64 i = batch.first; i <= batch.last; ++i) out[i] = answer(numbers[i]);
  });
}

// A sieve must go through its sieving primes too, which takes as long as so many more numbers.
u64 sieved_for(Range range) { return saturating_add(range.size(), 4 * isqrt(range.last)); }

bool is_worth_a_map(Job& job, Range range, u64 count) {
  return sieved_for(range) / kMaxMappedPerNumber < count && PrimeMap::is_possible(job, range);
}

// Calls visit(cluster) for each run of points in which sieving from one to the next beats starting afresh.
template <class Position>
void for_each_cluster(Points points, const Options& options, const Position& position_of,
                      FunctionRef<void(Points)> visit) {
  while (!points.empty()) {
    size_t size = 1;
    for (; size < points.size(); ++size) {
      const u64 position = saturating_cast(position_of(points[size].n));
      const double sieving = kListNumber * (real(position) - position_of(points[size - 1].n));
      if (sieving > kFindNeighbour && sieving > price_without_sieve(options, Total::count, position)) break;
    }
    visit(points.first(size));
    points = points.subspan(size);
  }
}

// The range has the answers too.
void pass_neighbours(Job& job, Range range, Points points, std::span<u64> out, bool upwards) {
  auto next = points.begin();
  u64 last_prime = 0;
  visit_in_order(job, range, nullptr, [&](std::span<const u64> primes) {
    for (const u64 prime : primes) {
      for (; next != points.end() && (upwards ? next->n < prime : next->n <= prime); ++next)
        out[next->place] = upwards ? prime : last_prime;
      last_prime = prime;
    }
  });
  for (; next != points.end(); ++next) out[next->place] = last_prime;
}

void find_neighbours(std::span<const u64> numbers, std::span<u64> out, bool upwards, const Options& options) {
  require_one_size(numbers.size(), out.size());
  Job job(options);
  if (numbers.empty()) return;
  const auto [least, greatest] = extent_of(numbers);
  const auto beside = [upwards](u64 n) { return upwards ? next_prime(n) : prev_prime(n); };
  const Range range{std::min(least, beside(least)), std::max(greatest, beside(greatest))};
  if (kListNumber * real(sieved_for(range)) > kFindNeighbour * real(numbers.size()))
    return answer_each(job, "a primality test", kFindNeighbour, numbers, out, beside);
  if (!is_worth_a_map(job, range, numbers.size()))
    return pass_neighbours(job, range, sorted_points(numbers), out, upwards);
  const PrimeMap map(job, range);
  answer_each(job, "", kAskMap, numbers, out, [&](u64 n) { return upwards ? map.next(n) : map.prev(n); });
}

// Returns false if the numbers lie too far apart.
bool count_in_map(std::span<const u64> numbers, std::span<u64> out, const Options& options) {
  const Options sieving = for_walking(options);
  Job job(sieving);
  const Range range = extent_of(numbers);
  if (!is_worth_a_map(job, range, numbers.size())) return false;
  const u64 before = prime_pi(saturating_sub(range.first, 1), options);
  const PrimeMap map(job, range);
  answer_each(job, "", kAskMap, numbers, out, [&](u64 n) { return before + map.count_up_to(n); });
  return true;
}

// The primes that lie so many steps from x. Each Point has a number of steps.
void find_nth_primes(Points all, u64 x, bool upwards, std::span<u64> out, const Options& options) {
  const auto likely_prime = [x](u64 n) { return real(x) + real(n) * std::log(real(x) + real(n) + 1); };
  for_each_cluster(all, options, likely_prime, [&](Points points) {
    const auto find_alone = [&](u64 n) {
      return upwards ? nth_prime_after(n, x, options) : nth_prime_before(n, x, options);
    };
    u64 index = points.front().n;
    u64 prime = find_alone(index);
    PrimeIterator cursor(upwards ? prime + 1 : prime - 1, for_walking(options));
    std::array<u64, 1024> passed;
    for (const Point& point : points) {
      while (upwards && point.n - index >= kMinFilledSteps) {
        const std::span steps = std::span(passed).first(std::min<u64>(passed.size(), point.n - index));
        cursor.fill(steps);
        prime = steps.back();
        index += steps.size();
        if (prime == 0) find_alone(point.n);  // which says that there is none
      }
      for (; index < point.n; ++index) {
        prime = upwards ? cursor.next() : cursor.prev();
        if (prime == 0) find_alone(point.n);
      }
      out[point.place] = prime;
    }
  });
}

// Close numbers x share one walk, which begins at the first of them on its way. The primes that it passes
// before another x add to that one's steps.
void find_nth_primes(std::span<const u64> steps, std::span<const u64> starts, bool upwards, std::span<u64> out,
                     const Options& options) {
  require_one_size(steps.size(), out.size());
  if (std::ranges::count(steps, 0) != 0) nth_prime(0, options);  // which refuses it
  if (starts.size() == 1) return find_nth_primes(sorted_points(steps), starts[0], upwards, out, options);
  if (starts.size() != steps.size()) reject("there must be one x, or one for each n");
  Options walking = for_walking(options);
  walking.progress = nullptr;
  const std::vector<Point> sorted = sorted_points(starts);
  for (Points rest = sorted; !rest.empty();) {
    const auto is_far = [](const Point& a, const Point& b) {
      return kListNumber * real(b.n - a.n) > kStartWalk;
    };
    const auto size = static_cast<size_t>(std::ranges::adjacent_find(rest, is_far) - rest.begin());
    std::vector<Point> points(rest.begin(), rest.begin() + static_cast<i64>(std::min(size + 1, rest.size())));
    rest = rest.subspan(points.size());
    if (!upwards) std::ranges::reverse(points);
    const u64 x = points.front().n;
    PrimeIterator cursor(x, walking);
    const auto step = [&] { return upwards ? cursor.next() : cursor.prev(); };
    u64 prime = points.back().n != x ? step() : 0;
    if (prime == x && prime != 0) prime = step();
    u64 passed = 0;
    for (Point& point : points) {
      for (; prime != 0 && (upwards ? prime <= point.n : prime >= point.n); prime = step()) ++passed;
      point.n = saturating_add(steps[point.place], passed);
    }
    sort_points(points);
    find_nth_primes(points, x, upwards, out, options);
  }
}

}  // namespace

void prime_pi(std::span<const u64> numbers, std::span<u64> out, const Options& options) {
  require_one_size(numbers.size(), out.size());
  if (numbers.empty() || count_in_map(numbers, out, options)) return;
  for_each_cluster(sorted_points(numbers), options, real, [&](Points points) {
    u64 count = prime_pi(points.front().n, options);
    const Range rest = Range{0, points.back().n}.above(points.front().n);
    const auto count_block = [&](std::span<const u64> primes) {
      size_t passed = 0;
      for (; !points.empty() && points.front().n < primes.back(); points = points.subspan(1)) {
        while (primes[passed] <= points.front().n) ++passed;
        out[points.front().place] = count + passed;
      }
      count += primes.size();
    };
    for_each_prime_block(rest.first, rest.last, count_block, for_walking(options));
    for (const Point& point : points) out[point.place] = count;
  });
}

void nth_prime(std::span<const u64> numbers, std::span<u64> out, const Options& options) {
  nth_prime_after(numbers, std::array{u64{0}}, out, options);
}

void nth_prime_after(std::span<const u64> n, std::span<const u64> x, std::span<u64> out,
                     const Options& options) {
  find_nth_primes(n, x, true, out, options);
}

void nth_prime_before(std::span<const u64> n, std::span<const u64> x, std::span<u64> out,
                      const Options& options) {
  find_nth_primes(n, x, false, out, options);
}

void next_prime(std::span<const u64> numbers, std::span<u64> out, const Options& options) {
  find_neighbours(numbers, out, true, options);
}

void prev_prime(std::span<const u64> numbers, std::span<u64> out, const Options& options) {
  find_neighbours(numbers, out, false, options);
}

}  // namespace sievekit
