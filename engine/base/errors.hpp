// Throwing the library's errors. A message is a string, or a format and its arguments.
#pragma once

#include <cerrno>
#include <string>
#include <string_view>

#include "base/formatted.hpp"
#include "sievekit/checked.hpp"
#include "sievekit/error.hpp"

namespace sievekit::detail::inline base_layer {

// What the public functions take.
using checked::BasicLimit;
using checked::BasicWhole;
using checked::Limit;
using checked::Whole;
using checked::WideLimit;
using checked::WideWhole;

[[noreturn]] void fail(ErrorKind kind, const std::string& message);

template <class First, class... Rest>
[[noreturn]] void fail(ErrorKind kind, fmt::format_string<const First&, const Rest&...> format,
                       const First& first, const Rest&... rest) {
  fail(kind, formatted(format, first, rest...));
}

// The same with ErrorKind::invalid_argument.
[[noreturn]] void reject(const std::string& message);

template <class First, class... Rest>
[[noreturn]] void reject(fmt::format_string<const First&, const Rest&...> format, const First& first,
                         const Rest&... rest) {
  reject(formatted(format, first, rest...));
}

// Throws ErrorKind::io: "cannot ACTION NAME", and the system's words for errno.
[[noreturn]] void fail_system(std::string_view action, std::string_view name);

// Why an output file could not be written or read, where an option of the job would get past it.
enum class Cause {
  exists,       // the file is there already
  unfinished,   // an interrupted job has left part of it
  unresumable,  // something is in the way that no journal vouches for
  interrupted,  // a write failed, and what was written before is kept
  appeared,     // another file took the name during the job
  partial,      // the file to be read is the unfinished output of a job
};

// What a front end calls the options that replace and continue a file.
struct OutputOptionNames {
  std::string_view force;
  std::string_view resume;
};

// An error with such a cause. Its what() gives the remedy in the names of the C++ interface.
class OutputError : public Error {
 public:
  OutputError(ErrorKind kind, Cause cause, const std::string& fact, int error_number = 0);

  [[nodiscard]] std::string message(OutputOptionNames names) const;

 private:
  Cause cause_;
  size_t fact_size_;  // the start of what() that says what happened
};

// Any error's message, with the remedy in a front end's own names.
std::string message_of(const Error& error, OutputOptionNames names);

// Text from outside, with every byte that is not printable ASCII escaped.
std::string printable(std::string_view text);

// The same, in quotes and cut short.
std::string quote(std::string_view text);

}  // namespace sievekit::detail::inline base_layer
