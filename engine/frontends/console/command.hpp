// A command describes itself as data; parser.cpp hands that to CLI11.
#pragma once

#include <algorithm>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "base/formatted.hpp"

namespace sievekit::cli {

using detail::formatted;

class Call;

// What a command does, which decides the shared options that its help shows. It accepts them all.
enum class Effort { none, parallel, game, sieve };

struct Flag {
  const char* names;  // "-t,--threads"; it is looked up by the last
  const char* value;  // its name in the help, or null for a switch; two names take two values, a line each
  const char* help;
  Effort least = Effort::none;  // for a shared option: the least effort to which it applies
};

struct Command {
  const char* name;  // two words for a member of a family, as in "sg table"
  const char* operands;
  const char* summary;
  const char* examples;
  void (*run)(Call& call);  // null for a family
  std::vector<Flag> flags{};
  Effort effort = Effort::sieve;
  const char* algorithm = "auto";  // the default

  // A command that lists a common flag gives it a meaning of its own.
  [[nodiscard]] bool lists(std::string_view ending) const {
    return std::ranges::any_of(
        flags, [&](const Flag& flag) { return std::string_view(flag.names).ends_with(ending); });
  }
};

using Commands = std::vector<Command>;

// What the user typed.
struct Arguments {
  const Command* command = nullptr;
  std::vector<std::string> operands;
  std::map<std::string, std::string, std::less<>> flags;
};

// Runs a program made of these commands, and returns its exit status.
int run_program(const Command& program, std::span<const Command> commands, int argc, const char* const* argv);

}  // namespace sievekit::cli
