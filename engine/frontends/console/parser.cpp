// The only file that knows CLI11, which finds the command, reads its options and lays out its help. Every value
// is taken as a string: CLI11 would read -1 as 2^64 - 1 and 010 as 8.
#include "console/parser.hpp"

#include <CLI/CLI.hpp>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "console/console.hpp"
#include "console/flags.hpp"
#include "console/generated.hpp"
#include "console/suggestions.hpp"
#include "sievekit/info.hpp"

namespace sievekit::cli {
namespace {

using detail::reject;

bool looks_like_flag(std::string_view word) {
  return word.size() > 1 && word[0] == '-' && !detail::is_digit(word[1]) && word[1] != '.' && word[1] != '(';
}

// The operands are no options of CLI11's, so its usage line would lack them.
class HelpLayout : public CLI::Formatter {
 public:
  explicit HelpLayout(std::string usage) : usage_(std::move(usage)) {}

  std::string make_usage(const CLI::App* /*app*/, std::string /*name*/) const override {
    return formatted("\nUsage: {} [OPTIONS]\n", detail::trim(usage_));
  }

 private:
  std::string usage_;
};

class Parser {
 public:
  Parser(const Command& program, std::span<const Command> commands) : program_(program), commands_(commands) {
    root_.description(program.summary);
    root_.allow_extras();
    root_.require_subcommand(0, 1);
    root_.set_help_flag("-h,--help", "Print this help");
    enter(root_, program);
    root_.set_version_flag("--version", formatted("{} {}", program.name, version()), "Print the version");
    root_.add_option("--generate", "Print the man page (man), or completions for bash, zsh or fish")
        ->option_text("KIND");
  }

  Arguments parse(std::vector<std::string> words) {
    if (!words.empty() && words.front() == "help") {
      words.erase(words.begin());
      words.emplace_back("--help");
    }
    // CLI11 would give what follows "--" to the command's family.
    const auto mark = std::ranges::find(words, "--");
    try {
      root_.parse(std::vector<std::string>(std::make_reverse_iterator(mark), words.rend()));
    } catch (const CLI::CallForHelp&) {
      return printed(help());
    } catch (const CLI::CallForVersion& text) {
      return printed(formatted("{}\n", text.what()));
    } catch (const CLI::ParseError& error) {
      reject("{}; see '{} --help'", error.what(), full_name());
    }
    if (const CLI::Option* kind = root_.get_option("--generate"); !kind->empty())
      return printed(generated(kind->results().front(), program_, commands_));
    for (const auto& [app, command] : path_) {
      if (command->run == nullptr && (app == path_.back().app || !app->remaining().empty()))
        refuse_member(*command, app == &root_ ? words : app->remaining());
    }
    Arguments arguments = read_command();
    if (mark != words.end()) arguments.operands.insert(arguments.operands.end(), mark + 1, words.end());
    return arguments;
  }

 private:
  struct Step {
    CLI::App* app;
    const Command* command;
  };

  static Arguments printed(std::string_view text) {
    print(text);
    return {};
  }

  // What the names of a family's members begin with.
  [[nodiscard]] std::string prefix_of(const Command& family) const {
    return &family == &program_ ? "" : formatted("{} ", family.name);
  }

  [[nodiscard]] std::string full_name() const {
    return std::string(detail::trim(formatted("{} {}", program_.name, prefix_of(*path_.back().command))));
  }

  // A command gets its members or options only once it has been named, which keeps start-up short.
  void enter(CLI::App& app, const Command& command) {
    // CLI11's own heading depends on its version.
    app.option_defaults()->group("Options");
    app.get_help_ptr()->group("Options");
    path_.push_back({&app, &command});
    if (command.run != nullptr) return add_options(app, command);
    const std::string prefix = prefix_of(command);
    for (const Command* member : members_of(commands_, prefix)) {
      CLI::App* const member_app = app.add_subcommand(member->name + prefix.size(), member->summary);
      member_app->group("Commands");
      member_app->preparse_callback(
          [this, member_app, member](size_t /*words_left*/) { enter(*member_app, *member); });
    }
  }

  // It accepts every shared option, and its help shows those that apply.
  static void add_options(CLI::App& app, const Command& command) {
    for (const auto& [title, flags] : flag_groups(command, true)) {
      for (const Flag& flag : flags) {
        CLI::Option* option = nullptr;
        if (flag.value == nullptr) {
          option = app.add_flag(flag.names)->disable_flag_override();
        } else {
          const auto values = static_cast<int>(detail::split(flag.value, ' ').size());
          option = app.add_option(flag.names)->expected(values)->type_name(flag.value)->option_text(flag.value);
        }
        option->description(flag.help);
        option->group(command.effort >= flag.least ? title : "");
      }
    }
  }

  [[nodiscard]] std::string help() const {
    const auto [app, command] = path_.back();
    const HelpLayout layout(formatted("{} {}", full_name(), command->operands));
    const std::string text = layout.make_help(app, "", CLI::AppFormatMode::Normal);
    return formatted("{}\n\nExamples:\n{}\n", detail::trim(text), command->examples);
  }

  // For words that do not begin with a member of the family.
  [[noreturn]] void refuse_member(const Command& family, std::span<const std::string> words) const {
    const std::string prefix = prefix_of(family);
    std::vector<std::string> names;
    for (const Command* member : members_of(commands_, prefix))
      names.emplace_back(member->name + prefix.size());
    const std::string members = detail::joined(names);
    if (words.empty()) reject("name a command: {}; '{} {}--help' says more", members, program_.name, prefix);

    const std::string& first = words.front();
    if (&family == &program_) {
      if (const std::string meant = from_primesieve(words); !meant.empty())
        reject("a command comes first; did you mean '{} {}'?", program_.name, meant);
      if (!first.empty() && detail::is_digit(first[0]))
        reject("a command comes first, as in '{} count {}'; choose one from {}", program_.name,
               detail::printable(first), members);
    }
    if (looks_like_flag(first)) reject("options come after the command; choose one from {}", members);
    const std::string hint = did_you_mean(first, names);
    reject("unknown command {}{}", detail::quote(first), hint.empty() ? "; choose from " + members : hint);
  }

  [[nodiscard]] Arguments read_command() const {
    const auto [app, command] = path_.back();
    Arguments arguments{command, app->remaining(), {}};
    std::vector<std::string> known;
    for (const CLI::Option* option : app->get_options()) {
      known.push_back("--" + option->get_lnames().front());
      if (!option->empty()) arguments.flags[known.back()] = detail::joined(option->results(), "\n");
    }
    for (const std::string& word : arguments.operands) {
      if (!looks_like_flag(word)) continue;
      const std::string hint = did_you_mean(word, known);
      reject("unknown option {}{}", detail::quote(word),
             hint.empty() ? formatted("; see '{} --help'", full_name()) : hint);
    }
    return arguments;
  }

  const Command& program_;
  std::span<const Command> commands_;
  CLI::App root_;
  std::vector<Step> path_;  // from the program to the last command that has been named
};

}  // namespace

Arguments parse(const Command& program, std::span<const Command> commands,
                const std::vector<std::string>& words) {
  return Parser(program, commands).parse(words);
}

}  // namespace sievekit::cli
