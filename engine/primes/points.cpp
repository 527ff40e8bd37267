// pi, nth, next and prev at many points. Each is found by itself, or from the one before by sieving across, as
// is cheaper.
#include "base/points.hpp"

#include "base/estimates.hpp"
#include "primes/sieve_run.hpp"
#include "sievekit/iterator.hpp"
#include "sievekit/primes.hpp"

namespace sievekit {

using namespace detail;

namespace {

using Points = std::span<const Point>;

// In nanoseconds on Zen 3: to list the primes among one number, and to find a neighbouring prime by testing.
constexpr double kListNumber = 0.25;
constexpr double kFindNeighbour = 1000;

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

void find_neighbours(std::span<const u64> numbers, std::span<u64> out, bool upwards, const Options& options) {
  require_one_size(numbers.size(), out.size());
  Job job(options);
  if (numbers.empty()) return;
  const auto [least, greatest] = std::ranges::minmax(numbers);
  const auto beside = [upwards](u64 n) { return upwards ? next_prime(n) : prev_prime(n); };
  const Range range{std::min(least, beside(least)), std::max(greatest, beside(greatest))};
  const double sieving = kListNumber * (real(range.size()) + 4 * real(isqrt(range.last)));
  if (sieving > kFindNeighbour * real(numbers.size())) {
    constexpr u64 kBatch = 1024;
    const Partition batches({0, numbers.size() - 1}, kBatch);
    execute(job, job.plan("a primality test", {"test", batches.count(), numbers.size()}, {}, batches.count()),
            [&](const Task& task) {
              for (u64 i = batches[task.index].first; i <= batches[task.index].last; ++i)
                out[i] = beside(numbers[i]);
            });
    return;
  }

  const std::vector<Point> points = sorted_points(numbers);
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

}  // namespace

void prime_pi(std::span<const u64> numbers, std::span<u64> out, const Options& options) {
  require_one_size(numbers.size(), out.size());
  for_each_cluster(sorted_points(numbers), options, real, [&](Points points) {
    u64 count = prime_pi(points.front().n, options);
    const Range rest = Range{0, points.back().n}.above(points.front().n);
    const auto count_block = [&](std::span<const u64> primes) {
      for (; !points.empty() && points.front().n < primes.back(); points = points.subspan(1))
        out[points.front().place] =
            count + static_cast<u64>(std::ranges::upper_bound(primes, points.front().n) - primes.begin());
      count += primes.size();
    };
    for_each_prime_block(rest.first, rest.last, count_block, for_walking(options));
    for (const Point& point : points) out[point.place] = count;
  });
}

void nth_prime(std::span<const u64> numbers, std::span<u64> out, const Options& options) {
  require_one_size(numbers.size(), out.size());
  const auto likely_prime = [](u64 n) { return real(n) * std::log(real(n) + 1); };
  for_each_cluster(sorted_points(numbers), options, likely_prime, [&](Points points) {
    u64 index = points.front().n;
    u64 prime = nth_prime(index, options);
    PrimeIterator cursor(prime + 1, for_walking(options));
    std::array<u64, 1024> passed;
    for (const Point& point : points) {
      while (index < point.n) {
        const std::span steps = std::span(passed).first(std::min<u64>(passed.size(), point.n - index));
        cursor.fill(steps);
        prime = steps.back();
        index += steps.size();
        if (prime == 0) fail(ErrorKind::not_found, "there are fewer than {} primes below 2^64", point.n);
      }
      out[point.place] = prime;
    }
  });
}

void next_prime(std::span<const u64> numbers, std::span<u64> out, const Options& options) {
  find_neighbours(numbers, out, true, options);
}

void prev_prime(std::span<const u64> numbers, std::span<u64> out, const Options& options) {
  find_neighbours(numbers, out, false, options);
}

}  // namespace sievekit
