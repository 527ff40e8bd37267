// The one guard behind the three readers of lists. A reader that is wrong about where a list begins or ends
// either takes a number that is no member, or leaves a member in the words around it. So the list must begin
// and end with a prime, and those words must not hold the prime just before it or just after it.
//
// In a list of matches, or of a residue class, read "match" for "prime".
#pragma once

#include <optional>
#include <vector>

#include "io/text/text_input.hpp"
#include "sievekit/patterns.hpp"

namespace sievekit::detail::inline prime_files_layer {

bool is_prime_number(u128 n);
bool has_digit(std::string_view text);

// The first or the last row of a list.
struct ListEnd {
  std::vector<u128> members;
  u64 line = 0;
};

class ListGuard {
 public:
  // `remedy` says how to keep a line out of the list in this kind of file.
  ListGuard(const TextInput& input, const Pattern& pattern, const char* remedy)
      : input_(input), pattern_(pattern), remedy_(remedy) {}

  // Remembers a word of a title, label or remark. With `may_be_row`, it stands where a member would.
  void note(std::string_view word, u64 line, bool may_be_row = false);

  // Refuses a word that stands alone where one more row would, if it has a digit or is a spreadsheet's error.
  void refuse_if_damaged_row(std::string_view word, u64 line) const;

  void check(const ListEnd& first, const ListEnd& last) const;

  // The members of the match that begins at n; none if none does.
  [[nodiscard]] std::vector<u128> match_at(u128 n) const;
  [[nodiscard]] bool begins_match(u128 n) const { return !match_at(n).empty(); }
  [[nodiscard]] bool are_neighbours(u128 lower, u128 upper) const;

 private:
  struct Note {
    std::string word;
    u64 line;
    bool may_be_row;
  };

  [[nodiscard]] std::vector<u128> match_beside(u128 n, bool above) const;

  void check_end(const ListEnd& end, const char* verb) const;
  void check_notes(u128 neighbour, const char* side) const;

  const TextInput& input_;
  const Pattern& pattern_;
  const char* remedy_;
  std::vector<Note> notes_;
  size_t noted_bytes_ = 0;
};

}  // namespace sievekit::detail::inline prime_files_layer
