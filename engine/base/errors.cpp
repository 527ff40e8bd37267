#include "base/errors.hpp"

#include <cerrno>
#include <system_error>

namespace sievekit::detail {

void fail(ErrorKind kind, const std::string& message) { throw Error(kind, message); }

void reject(const std::string& message) { fail(ErrorKind::invalid_argument, message); }

void fail_system(const std::string& action) {
  const int number = errno;
  throw Error(ErrorKind::io, action + ": " + std::generic_category().message(number), number);
}

std::string reworded(std::string message, std::string_view force, std::string_view resume) {
  for (const auto& [flag, words] : {std::pair{std::string_view(" --force"), force}, {" --resume", resume}}) {
    for (size_t at = 0; (at = message.find(flag, at)) != std::string::npos;)
      message.replace(++at, flag.size() - 1, words);
  }
  return message;
}

std::string printable(std::string_view text) {
  constexpr std::string_view kHex = "0123456789abcdef";
  std::string escaped;
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    if (byte >= ' ' && byte <= '~') {
      escaped += c;
    } else {
      escaped += {'\\', 'x', kHex[byte / 16], kHex[byte % 16]};
    }
  }
  return escaped;
}

std::string quote(std::string_view text) {
  constexpr size_t kLongest = 60;
  return "'" + printable(text.substr(0, kLongest)) + (text.size() > kLongest ? "...'" : "'");
}

}  // namespace sievekit::detail
