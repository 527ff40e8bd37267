// Reads a list of primes, or of matches, from text as people have it. There is one rule: find the list, and
// refuse, with its line, whatever else could be a member of it.
//
// The list is a stretch of numbers that nothing but separators interrupts, or one column of a table. It begins
// on the first line without prose, or earlier where a label introduces it. What comes before and after is
// prose, which may hold any numbers that could not be members.
#pragma once

#include "formats/input/list_table.hpp"
#include "sievekit/files.hpp"

namespace sievekit::detail {

bool is_prime_number(u64 n);

class ListParser {
 public:
  // Reads up to the list.
  ListParser(TextInput& input, const Input& request, bool is_bfile);

  // Appends the members of the next row. At the end of the list it reads what follows, and returns false.
  bool next(std::vector<u64>& members);

  // Whether the input stands at the start of a line, in a list that a faster reader may go on with for as long
  // as each line is one larger number. That reader reports the last one with `resume_after`.
  [[nodiscard]] bool is_at_plain_line() const;
  [[nodiscard]] u64 previous() const { return previous_; }
  void resume_after(u64 last, u64 count);

  [[nodiscard]] std::optional<u64> first_index() const { return table_ ? table_->first_index() : std::nullopt; }

 private:
  // A prime in the prose, and the word to name if it could be a member.
  struct Suspect {
    u64 value;
    u64 line;
    std::string word;
    bool stands_out;  // it begins its line, or has only one word beside it
  };

  void find_list(const Input& request, bool is_bfile);
  size_t labelled_start(size_t size);
  std::vector<Suspect> suspects_in(size_t size, bool is_title);
  [[noreturn]] void refuse(const Suspect& suspect) const;
  void read_remarks();
  std::optional<Token> next_number();
  void take_printed_index(const Token& token);

  ListTokens tokens_;
  Pattern pattern_;
  std::vector<Suspect> above_;  // in the titles
  std::optional<ListTable> table_;
  bool is_printed_by_r_ = false;  // each line begins with an index in brackets
  bool at_line_start_ = true;
  bool closed_ = false;  // a closing bracket has come since the last number
  bool ended_ = false;
  u64 numbers_ = 0;
  u64 previous_ = 0;  // the first member of the last row
  u64 largest_ = 0;
};

}  // namespace sievekit::detail
