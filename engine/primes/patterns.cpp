#include <numeric>

#include "base/errors.hpp"
#include "base/number.hpp"
#include "base/text.hpp"
#include "primes/sieve_run.hpp"
#include "sieve/patterns/densest.hpp"
#include "sievekit/wide.hpp"

namespace sievekit {

using namespace detail;

Pattern::Pattern(std::vector<u64> offsets) {
  if (offsets.empty() || offsets.front() != 0) reject("a pattern's first offset must be 0, as in 0,2,6");
  if (std::ranges::adjacent_find(offsets, std::greater_equal{}) != offsets.end()) {
    reject("a pattern's offsets must ascend, as in 0,2,6");
  }
  if (offsets.size() > kMaxMembers) {
    reject("a pattern has at most {} offsets, not {}", kMaxMembers, offsets.size());
  }
  shapes_ = {std::move(offsets)};
}

Pattern Pattern::tuplet(size_t members) {
  if (members < 2 || members > kMaxMembers)
    reject("a tuplet has 2 to {} members, not {}", kMaxMembers, members);
  Pattern pattern;
  pattern.shapes_ = densest_shapes(members);
  return pattern;
}

std::vector<LinearForm> parse_forms(std::string_view text) {
  std::vector<LinearForm> forms;
  for (const std::string_view typed : split(text, ',')) {
    std::string form = lower_case(typed);
    std::erase(form, ' ');
    const size_t n = form.find('n');
    if (n == std::string::npos || (n + 1 < form.size() && form[n + 1] != '+' && form[n + 1] != '-'))
      reject("{} is not of the form an+b or an-b, as in 2n+1", quote(typed));
    const std::string multiplier = form.substr(0, n != 0 && form[n - 1] == '*' ? n - 1 : n);
    const std::string addend = n + 1 == form.size() ? "0" : form.substr(n + 2);
    // Reading 1+2 or 2+1 as one number would get 1+2n and n-2+1 wrong.
    if ((multiplier + addend).find_first_of("+-<") != std::string::npos)
      reject("{} must be one term in n and then one constant, as in 2n+1", quote(typed));
    const u64 size = parse_number(addend);
    if (size >> 63 != 0) reject("the constant of {} must be below 2^63", quote(typed));
    forms.push_back(
        {n == 0 ? 1 : parse_number(multiplier), static_cast<i64>(size) * (form[n + 1] == '-' ? -1 : 1)});
  }
  return forms;
}

Pattern Pattern::with_forms(std::span<const LinearForm> forms) {
  if (forms.empty() || forms.size() >= kMaxMembers)
    reject("there must be 1 to {} forms, not {}", kMaxMembers - 1, forms.size());
  Pattern pattern;
  pattern.shapes_ = {std::vector<u64>(forms.size() + 1)};
  pattern.forms_ = {{1, 0}};
  for (const auto [multiplier, addend] : forms) {
    if (multiplier == 0) reject("a form's multiplier must be at least 1");
    const auto bits = static_cast<u64>(addend);
    if (const u64 common = std::gcd(multiplier, addend < 0 ? 0 - bits : bits); common != 1)
      reject("{}n{:+} is always a multiple of {}", multiplier, addend, common);
    pattern.forms_.push_back({multiplier, addend});
  }
  return pattern;
}

Pattern Pattern::congruent(Whole residue, Whole modulus) const {
  if (modulus == 0) reject("the modulus must be at least 1");
  Pattern pattern = *this;
  pattern.modulus_ = modulus;
  pattern.residue_ = residue % modulus;
  return pattern;
}

Pattern Pattern::consecutive() const {
  if (has_forms())
    reject("only the members of a tuplet or of a pattern of offsets can be consecutive, not forms");
  Pattern pattern = *this;
  pattern.is_consecutive_ = members() > 1;
  return pattern;
}

uint128 Pattern::largest_member(WideLimit stop) const { return detail::largest_member(*this, stop); }

}  // namespace sievekit
