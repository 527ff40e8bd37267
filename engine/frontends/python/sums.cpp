// A caller's own sums and multiplicative functions. Python is called with arrays, and on the calling thread.
#include <bit>
#include <map>

#include "base/math.hpp"
#include "python/bridge.hpp"
#include "sievekit/multiplicative.hpp"
#include "sievekit/primes.hpp"

namespace sievekit::python {
namespace {

using detail::i64;

// Python may keep what it is given, so that is a copy.
auto copy_of(std::span<const u64> numbers) { return adopt(std::vector(numbers.begin(), numbers.end())); }

// The sum of finite doubles, as that of the mantissas for each exponent.
class ExactSum {
 public:
  void add(const Array<const double>& terms) {
    u64 head = 0;  // the sign and the exponent, which neighbours mostly share
    int128 run = 0;
    const auto end_run = [&] {
      const int128 mantissas = std::exchange(run, 0);
      sums_.at(std::max<u64>(head % kExponents, 1) - 1) += head < kExponents ? mantissas : -mantissas;
    };
    for (const double term : span_of(terms)) {
      const auto bits = std::bit_cast<u64>(term);
      if (bits >> kFractionBits != head) {
        end_run();
        head = bits >> kFractionBits;
      }
      run += bits % kLeadingBit + (head % kExponents != 0 ? kLeadingBit : 0);
    }
    end_run();
  }

  // The sum is that of each second number times 2 to the first, in units of the least double.
  [[nodiscard]] std::vector<std::pair<u64, int128>> parts() const {
    std::vector<std::pair<u64, int128>> found;
    for (u64 shift = 0; shift < kExponents; ++shift) {
      if (sums_.at(shift) != 0) found.emplace_back(shift, sums_.at(shift));
    }
    return found;
  }

 private:
  static constexpr u64 kFractionBits = 52;
  static constexpr u64 kLeadingBit = u64{1} << kFractionBits;
  static constexpr u64 kExponents = 2048;

  std::array<int128, kExponents> sums_{};
};

// Calls visit(members) with arrays that stay in L2, and are long enough to be worth a call.
void visit_matches(const Pattern& pattern, u64 start, u64 stop, nb::handle visit, const Options& options) {
  const size_t size = 32768 / pattern.members() * pattern.members();
  std::vector<u64> gathered;
  const auto pass_on = [&] {
    const Locked scope;
    visit(adopt(std::exchange(gathered, {})));
  };
  const auto gather = [&](std::span<const u64> members) {
    while (!members.empty()) {
      const auto taken = members.first(std::min(members.size(), size - gathered.size()));
      gathered.reserve(size);
      gathered.insert(gathered.end(), taken.begin(), taken.end());
      members = members.subspan(taken.size());
      if (gathered.size() == size) pass_on();
    }
  };
  unlocked([&] { for_each_match_block(pattern, start, stop, gather, options); });
  if (!gathered.empty()) pass_on();
}

// ask(primes, k) gives an array of int64, or None if the values do not fit one.
bool fill_by_asking(nb::handle ask, u64 modulus, u64 start, const Array<i64>& out, const Options& options) {
  const auto at = [ask](std::span<const u64> primes, unsigned exponent, std::span<i64> values) {
    const Locked scope;
    const nb::object answer = ask(copy_of(primes), exponent);
    if (answer.is_none()) return false;
    std::ranges::copy(span_of(nb::cast<Array<const i64>>(answer)), values.begin());
    return true;
  };
  return unlocked(
      [&] { return detail::fill_multiplicative_in_batches(at, modulus, start, span_of(out), options); });
}

// Answers for one prime power at a time. With each that it lacks, it asks Python about those of the next
// primes. ask(primes, k) gives two words for each value.
class AskingAhead {
 public:
  AskingAhead(nb::handle ask, u64 x) : ask_(ask), x_(x) {}

  int128 operator()(u64 prime, unsigned exponent) {
    Known& known = known_[exponent];
    if (known.next >= known.primes.size() || known.primes[known.next] != prime)
      known.next = static_cast<size_t>(std::ranges::lower_bound(known.primes, prime) - known.primes.begin());
    if (known.next == known.primes.size() || known.primes[known.next] != prime)
      known = ask_from(prime, exponent);
    return static_cast<int128>(known.values.at(known.next++));
  }

 private:
  struct Known {
    std::vector<u64> primes;
    std::vector<uint128> values;
    size_t next = 0;
  };

  [[nodiscard]] Known ask_from(u64 prime, unsigned exponent) const {
    // First powers are asked for only to check the polynomial, and at its exceptions.
    const u64 reach = exponent == 1 ? 1000 : 500'000;
    Known known{primes(prime, detail::saturating_add(prime, reach)), {}};
    std::erase_if(known.primes, [&](u64 next) {
      u64 rest = x_;
      for (unsigned i = 0; i < exponent; ++i) rest /= next;
      return rest == 0 && exponent > 1;
    });
    const Locked scope;
    known.values = join_words(nb::cast<Array<const u64>>(ask_(copy_of(known.primes), exponent)));
    return known;
  }

  nb::handle ask_;
  u64 x_;
  std::map<unsigned, Known> known_;
};

auto as_arrays(QuotientSums found) {
  const std::span sums(reinterpret_cast<const uint128*>(found.sums.data()), found.sums.size());
  return std::pair(adopt(std::move(found.quotients)), adopt_words(sums));
}

}  // namespace

void bind_sums(nb::module_& module) {
  nb::class_<ExactSum>(module, "ExactSum")
      .def(nb::init<>())
      .def("add", &ExactSum::add)
      .def("parts", &ExactSum::parts);
  module.def("visit_matches", visit_matches);
  module.def("fill_multiplicative", fill_by_asking, nb::arg(), nb::arg(), nb::arg(), nb::arg().noconvert(),
             nb::arg());

  const auto make_function = [](Multiplicative* place, nb::handle ask, u64 x, std::vector<int128> at_primes,
                                std::vector<u64> exceptions, u64 modulus) {
    new (place) Multiplicative{AskingAhead(ask, x), std::move(at_primes), std::move(exceptions), modulus};
  };
  nb::class_<Multiplicative>(module, "Multiplicative").def("__init__", make_function, nb::keep_alive<1, 2>());
  module.def("sum_multiplicative", &sum_multiplicative, kUnlocked);
  module.def(
      "multiplicative_sums_at_quotients", [](const Multiplicative& function, u64 x, const Options& options) {
        return as_arrays(unlocked([&] { return multiplicative_sums_at_quotients(function, x, options); }));
      });
  module.def("prime_sums_at_quotients", [](u64 power, u64 x, u64 modulus, const Options& options) {
    return as_arrays(unlocked([&] { return prime_sums_at_quotients(power, x, modulus, options); }));
  });
}

}  // namespace sievekit::python
