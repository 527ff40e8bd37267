#include "prime_files/lists/builder.hpp"

#include "base/errors.hpp"
#include "prime_files/lists/plain_lines.hpp"

namespace sievekit::detail::inline prime_files_layer {

void ListBuilder::add(u128 member, u64 line, std::string_view advice) {
  row_.push_back(member);
  row_line_ = line;
  if (is_testing() && !first_composite_ && !is_prime_number(member)) first_composite_ = {{member}, line};
  if (row_.size() < pattern_.members()) return;

  const u128 previous = rows_ == 0 ? 0 : last_.members.front();
  const bool is_plainly_right =
      row_.size() == 1 && pattern_.modulus() == 1 && member > std::max<u128>(previous, 1);
  if (!is_plainly_right) {
    const std::string fault = row_fault(previous, row_, pattern_);
    if (!fault.empty()) input_.refuse_at(line, fault + std::string(advice));
  }
  std::array<u64, Pattern::kMaxMembers> low_words;
  std::ranges::transform(row_, low_words.begin(), [](u128 own) { return static_cast<u64>(own); });
  store_.append(std::span(low_words).first(row_.size()));
  if (rows_ == 0) first_ = {row_, line};
  ++rows_;
  last_.members.swap(row_);
  last_.line = line;
  row_.clear();
}

void ListBuilder::add_match_at(u128 first, u64 line) {
  if (pattern_.members() == 1) return add(first, line);
  const std::vector<u128> members = guard_.match_at(first);
  if (members.empty()) input_.refuse_at(line, formatted("{} is extra: no match begins there", first));
  for (const u128 member : members) add(member, line);
}

// A possible member gets a chunk of its own, which is dropped if it proves to be the count.
void ListBuilder::add_count(u128 count, u64 line, bool may_be_member) {
  count_ = {count, line, may_be_member};
  if (!may_be_member) return;
  store_.append(std::array{static_cast<u64>(count)});
  store_.end_chunk();
}

void ListBuilder::settle_count(const Count& count) {
  if (count.value == rows_) {
    if (count.may_be_member) store_.drop_first_chunk();
  } else if (count.may_be_member) {
    first_ = {{count.value}, count.line};
  } else {
    input_.refuse_at(
        count.line,
        formatted("{} can be neither the list's first prime nor its count, which is {}", count.value, rows_));
  }
}

void ListBuilder::take_plain_lines() {
  if (is_testing() || pattern_.members() != 1 || pattern_.modulus() != 1 || last_.members.front() > kMax64)
    return;
  while (input_.peek() != TextInput::kEnd) {
    plain_numbers_.clear();
    const size_t size =
        parse_plain_lines(input_.waiting(), static_cast<u64>(last_.members.front()), plain_numbers_);
    if (size == 0) return;
    const std::span<const u64> numbers = plain_numbers_.span();
    if (input_.is_verbatim()) {
      store_.append_lines(numbers, input_.waiting().substr(0, size), input_.offset());
    } else {
      store_.append(numbers);
    }
    input_.skip(size, numbers.size());
    rows_ += numbers.size();
    last_.members.front() = numbers.back();
    last_.line = input_.line() - 1;
  }
}

void ListBuilder::finish() {
  if (!row_.empty())
    input_.refuse_at(row_line_,
                     formatted("the last match has {} of its {} members", row_.size(), pattern_.members()));
  store_.finish();
  if (count_) settle_count(*count_);
  if (rows_ == 0) return;
  guard_.check(first_, last_);
  if (first_composite_)
    input_.refuse_at(first_composite_->line,
                     formatted("{} is extra: it is not prime, so this is not a list of primes alone",
                               first_composite_->members.front()));
  const WideRange range{first_.members.front(),
                        pattern_.has_forms() ? last_.members.front() : last_.members.back()};
  if (range.last > kMax64 && range.size() > Frame::kMaxWidth)
    input_.refuse_at(
        last_.line,
        formatted("the list runs from {} to {}, which is too wide to be a list of all the primes there",
                  range.first, range.last));
  store_.set_first(range.first);
}

}  // namespace sievekit::detail::inline prime_files_layer
