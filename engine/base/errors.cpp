#include "base/errors.hpp"

#include <cerrno>
#include <system_error>

namespace sievekit::detail::inline base_layer {
namespace {

std::string with_remedy(std::string_view fact, Cause cause, OutputOptionNames names) {
  switch (cause) {
    case Cause::exists:
      return formatted("{}; {} replaces it", fact, names.force);
    case Cause::unfinished:
      return formatted("{}; continue it with {}, or start over with {}", fact, names.resume, names.force);
    case Cause::unresumable:
      return formatted("{}; start over with {}", fact, names.force);
    case Cause::interrupted:
      return formatted("{}; once that is mended, {} continues", fact, names.resume);
    case Cause::appeared:
      return formatted("{}; {} with {} replaces it", fact, names.resume, names.force);
    case Cause::partial:
      return formatted("{}; repeat its job with {}", fact, names.resume);
  }
  return std::string(fact);
}

}  // namespace

void fail(ErrorKind kind, const std::string& message) { throw Error(kind, message); }

void reject(const std::string& message) { fail(ErrorKind::invalid_argument, message); }

void fail_system(std::string_view action, std::string_view name) {
  const int number = errno;
  throw Error(ErrorKind::io,
              formatted("cannot {} {}: {}", action, name, std::generic_category().message(number)), number);
}

OutputError::OutputError(ErrorKind kind, Cause cause, const std::string& fact, int error_number)
    : Error(kind, with_remedy(fact, cause, {"Output::force", "Output::resume"}), error_number),
      cause_(cause),
      fact_size_(fact.size()) {}

std::string OutputError::message(OutputOptionNames names) const {
  return with_remedy(std::string_view(what()).substr(0, fact_size_), cause_, names);
}

std::string message_of(const Error& error, OutputOptionNames names) {
  const auto* const about_output = dynamic_cast<const OutputError*>(&error);
  return about_output != nullptr ? about_output->message(names) : error.what();
}

std::string printable(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    if (byte >= ' ' && byte <= '~') {
      escaped += c;
    } else {
      escaped += formatted("\\x{:02x}", byte);
    }
  }
  return escaped;
}

std::string quote(std::string_view text) {
  constexpr size_t kLongest = 60;
  return formatted("'{}{}'", printable(text.substr(0, kLongest)), text.size() > kLongest ? "..." : "");
}

}  // namespace sievekit::detail::inline base_layer
