// Takes the members that a reader finds, checks that they make ascending rows of the pattern, and stores them.
#pragma once

#include "prime_files/lists/guard.hpp"
#include "prime_files/lists/store.hpp"

namespace sievekit::detail::inline prime_files_layer {

class ListBuilder {
 public:
  // `remedy` is the guard's.
  ListBuilder(TextInput& input, const Pattern& pattern, ListStore& store, const char* remedy)
      : input_(input), pattern_(pattern), store_(store), guard_(input, pattern, remedy) {}

  [[nodiscard]] const Pattern& pattern() const { return pattern_; }
  [[nodiscard]] bool is_empty() const { return rows_ == 0 && row_.empty(); }
  ListGuard& guard() { return guard_; }

  // `advice` ends the message if the member does not fit.
  void add(u128 member, u64 line, std::string_view advice = {});

  // Adds the row that has this first member.
  void add_match_at(u128 first, u64 line);

  // Before any member: a number that is the count of the rows after it or, if it is not that, maybe the first.
  void add_count(u128 count, u64 line, bool may_be_member);

  // At the start of a line, takes lines of one number each for as long as they ascend, at full speed.
  void take_plain_lines();

  // Runs the guard, and leaves the store ready to be read.
  void finish();

 private:
  struct Count {
    u128 value;
    u64 line;
    bool may_be_member;
  };

  [[nodiscard]] bool is_testing() const { return rows_ * pattern_.members() < kTestedMembers; }
  void settle_count(const Count& count);

  TextInput& input_;
  const Pattern& pattern_;
  ListStore& store_;
  ListGuard guard_;
  std::optional<Count> count_;
  std::vector<u128> row_;  // the one that is being filled
  u64 row_line_ = 0;
  u64 rows_ = 0;
  ListEnd first_;
  ListEnd last_;
  std::optional<ListEnd> first_composite_;
  Appender<u64> plain_numbers_;
};

}  // namespace sievekit::detail::inline prime_files_layer
