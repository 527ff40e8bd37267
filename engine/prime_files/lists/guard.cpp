#include "prime_files/lists/guard.hpp"

#include <algorithm>

#include "base/errors.hpp"
#include "base/math.hpp"
#include "base/text.hpp"
#include "prime_files/lists/numeral.hpp"
#include "sieve/eratosthenes/planes.hpp"
#include "sievekit/wide.hpp"

namespace sievekit::detail::inline prime_files_layer {
namespace {

// No title is so long. The limit keeps memory flat, and ends the search of a large file that has no list.
constexpr size_t kMaxNotedBytes = 4 * kMiB;

// How far to look for a neighbour. Gaps between primes are far shorter; those between long tuplets are not.
constexpr u64 kMaxNeighbourSteps = 100'000;

// Whether a run of digits in the word is this number. The 2 of 0.02 is not one.
bool holds_number(std::string_view word, u128 number) {
  if (const Numeral whole_word = read_numeral(word); whole_word.is_whole()) return whole_word.value == number;
  for (size_t start = 0; (start = word.find_first_of("0123456789", start)) != std::string_view::npos;) {
    const size_t end = std::min(word.find_first_not_of("0123456789.", start), word.size());
    const Numeral run = read_numeral(word.substr(start, end - start));
    if (run.is_whole() && run.value == number) return true;
    start = end;
  }
  return false;
}

// Whether the word is this number with some digits overwritten, or with other characters between them.
bool is_damaged_copy(std::string_view word, u128 number) {
  const std::string digits = to_string(number);
  std::string own_digits(word);
  std::erase_if(own_digits, [](char c) { return !is_digit(c); });
  return own_digits == digits ||
         std::ranges::equal(word, digits, [](char own, char right) { return own == right || !is_digit(own); });
}

}  // namespace

bool is_prime_number(u128 n) { return wide::is_prime(n); }

bool has_digit(std::string_view text) { return std::ranges::any_of(text, is_digit); }

void ListGuard::note(std::string_view word, u64 line, bool may_be_row) {
  if (may_be_row) input_.refuse_if_spreadsheet_error(word, line);
  if (!has_digit(word)) return;
  notes_.push_back({std::string(word), line, may_be_row});
  noted_bytes_ += sizeof(Note) + word.size();
  if (noted_bytes_ > kMaxNotedBytes)
    input_.refuse_at(
        line, "too many numbers stand outside any list; if this is a table, choose from it with --column");
}

void ListGuard::refuse_if_damaged_row(std::string_view word, u64 line) const {
  input_.refuse_if_spreadsheet_error(word, line);
  if (!has_digit(word) || std::ranges::any_of(word, is_space)) return;
  input_.refuse_at(
      line, formatted("{}, and may be a damaged row; if it is a remark, {}", numeral_fault(word), remedy_));
}

std::vector<u128> ListGuard::match_at(u128 n) const {
  if (n % pattern_.modulus() != pattern_.residue() || !is_prime_number(n)) return {};
  for (const Progression& shape : Progression::of(pattern_, {n})) {
    if (n > shape.last_first(kMax128)) break;
    std::vector<u128> members;
    while (members.size() < pattern_.members()) members.push_back(shape.member(members.size(), 0));
    if (std::ranges::all_of(members, is_prime_number)) return members;
  }
  return {};
}

std::vector<u128> ListGuard::match_beside(u128 n, bool above) const {
  const u64 step = pattern_.modulus();
  for (u64 steps = 0; steps < kMaxNeighbourSteps && (above ? kMax128 - n : n) >= step; ++steps) {
    n = above ? n + step : n - step;
    if (std::vector<u128> members = match_at(n); !members.empty()) return members;
  }
  return {};
}

bool ListGuard::are_neighbours(u128 lower, u128 upper) const {
  const std::vector<u128> next = match_beside(lower, true);
  return !next.empty() && next.front() == upper;
}

void ListGuard::check_end(const ListEnd& end, const char* verb) const {
  for (const u128 member : end.members) {
    if (is_prime_number(member)) continue;
    input_.refuse_at(
        end.line, formatted("the list {} with {}, which is not prime; if this line is no part of it, {}", verb,
                            member, remedy_));
  }
}

void ListGuard::check_notes(u128 neighbour, const char* side) const {
  for (const Note& note : notes_) {
    const bool is_held = holds_number(note.word, neighbour);
    if (!is_held && !(note.may_be_row && is_damaged_copy(note.word, neighbour))) continue;
    input_.refuse_at(note.line,
                     formatted("{} {} {}, the prime just {} the list; if it is no member, {}", quote(note.word),
                               is_held ? "holds" : "may be a damaged", neighbour, side, remedy_));
  }
}

void ListGuard::check(const ListEnd& first, const ListEnd& last) const {
  check_end(first, "begins");
  check_end(last, "ends");
  if (notes_.empty()) return;
  for (const u128 member : match_beside(first.members.front(), false)) {
    if (pattern_.has_forms() || member < first.members.front()) check_notes(member, "before");
  }
  for (const u128 member : match_beside(last.members.front(), true)) {
    if (pattern_.has_forms() || member > last.members.back()) check_notes(member, "after");
  }
}

}  // namespace sievekit::detail::inline prime_files_layer
