// The man page and the completions. The build writes them to files, which are installed.
#include "console/generated.hpp"
#include "base/named.hpp"
#include "base/text.hpp"
#include "console/flags.hpp"

namespace sievekit::cli {
namespace {

using CommandList = std::span<const Command>;

// Puts a backslash before each of the special characters.
std::string backslashed(std::string_view text, std::string_view special) {
  std::string result;
  for (const char c : text) result.append(special.find(c) != std::string_view::npos ? "\\" : "") += c;
  return result;
}

std::string roff(std::string_view text) {
  std::string result;
  for (const std::string_view line : detail::split(text, '\n'))
    result += formatted("\\&{}\n", backslashed(line, "-\\"));
  return result;
}

std::string man_page(const Command& program, CommandList commands) {
  std::string page = formatted(
      ".TH {0} 1 \"\" \"{0} {1}\"\n.SH NAME\n{0} \\- {2}\n.SH SYNOPSIS\n.B {0}\n{3} [OPTIONS]\n.SH "
      "DESCRIPTION\n.nf\n{4}.fi\n.SH COMMANDS\n",
      program.name, version(), program.summary, program.operands, roff(program.examples));
  const auto add_flags = [&](std::span<const Flag> flags) {
    for (const Flag& flag : flags)
      page += formatted(".TP\n\\fB{}\\fR {}\n{}", backslashed(flag.names, "-"),
                        flag.value != nullptr ? flag.value : "", roff(flag.help));
  };
  for (const Command& command : commands) {
    page +=
        formatted(".SS \"{} {}\"\n{}", command.name, backslashed(command.operands, "-"), roff(command.summary));
    add_flags(command.flags);
    page += formatted(".PP\n.nf\n{}.fi\n", roff(command.examples));
  }
  for (const auto& [title, flags] : flag_groups(program, true)) {
    page += formatted(".SH \"{}\"\n", title);
    add_flags(flags);
  }
  return page +
         ".SH EXIT STATUS\n0 if the job was done, 1 if it failed while running, and 2 for wrong usage.\n";
}

// What may follow a command: its members, or its options.
std::vector<std::pair<std::string, const char*>> words_after(const Command& command, CommandList commands,
                                                             const std::string& prefix) {
  std::vector<std::pair<std::string, const char*>> words{{"--help", "Print the help"}};
  for (const Command* member : members_of(commands, prefix))
    words.emplace_back(member->name + prefix.size(), member->summary);
  if (command.run == nullptr) return words;
  for (const FlagGroup& group : flag_groups(command, false)) {
    for (const Flag& flag : group.flags) words.emplace_back(names_of(flag).back(), flag.help);
  }
  return words;
}

// The arms of a case statement on the words typed so far. Members come before their families.
template <class Arm>
std::string case_arms(const Command& program, CommandList commands, const Arm& arm) {
  std::string text;
  for (auto command = commands.rbegin(); command != commands.rend(); ++command) {
    const std::string prefix = formatted("{} ", command->name);
    text += arm(prefix, words_after(*command, commands, prefix));
  }
  return text + arm("", words_after(program, commands, ""));
}

std::string bash_completions(const Command& program, CommandList commands) {
  const std::string arms = case_arms(program, commands, [](const std::string& prefix, const auto& words) {
    std::string list;
    for (const auto& word : words) list += " " + word.first;
    return formatted("    '{}'*) words='{}' ;;\n", prefix, list);
  });
  return formatted(R"sh(_sievekit() {{
  local words
  case "${{COMP_WORDS[*]:1:COMP_CWORD-1}} " in
{}  esac
  COMPREPLY=($(compgen -W "$words" -- "${{COMP_WORDS[COMP_CWORD]}}"))
  if [[ $words == *--output* && ${{COMP_WORDS[COMP_CWORD]}} != -* ]]; then COMPREPLY=(); fi
}}
complete -o default -F _sievekit {}
)sh",
                   arms, program.name);
}

std::string zsh_completions(const Command& program, CommandList commands) {
  const std::string arms = case_arms(program, commands, [](const std::string& prefix, const auto& words) {
    std::string list;
    for (const auto& [word, help] : words) list += formatted(" \"{}:{}\"", word, backslashed(help, "\"$`\\"));
    return formatted("  '{}'*) choices=({}) ;;\n", prefix, list);
  });
  return formatted(R"sh(#compdef {}
local -a choices
case "${{words[2,CURRENT-1]}} " in
{}esac
if [[ $choices == *--output:* && $PREFIX != -* ]]; then _files; else _describe word choices; fi
)sh",
                   program.name, arms);
}

std::string fish_completions(const Command& program, CommandList commands) {
  const std::string text = R"sh(function __sievekit_after
  set -l typed (commandline -opc)
  string match -q -- $argv[1] "$typed[2..] "
end
)sh";
  return text + case_arms(program, commands, [&](const std::string& prefix, const auto& words) {
           std::string lines;
           for (const auto& [word, help] : words) {
             const bool is_flag = word.starts_with("--");
             lines +=
                 formatted("complete -c {} -n '__sievekit_after \"{}{}\"' {} {} -d '{}'\n", program.name,
                           prefix.empty() && !is_flag ? " " : prefix, is_flag ? "*" : "",
                           is_flag ? "-l" : "-f -a", word.substr(is_flag ? 2 : 0), backslashed(help, "'\\"));
           }
           return lines;
         });
}

struct Generator {
  const char* name;
  std::string (*write)(const Command& program, CommandList commands);
};

}  // namespace

std::string generated(std::string_view kind, const Command& program, std::span<const Command> commands) {
  static constexpr std::array kGenerators{Generator{"man", man_page}, Generator{"bash", bash_completions},
                                          Generator{"zsh", zsh_completions},
                                          Generator{"fish", fish_completions}};
  return detail::find_named(kGenerators, kind, "KIND for --generate").write(program, commands);
}

}  // namespace sievekit::cli
