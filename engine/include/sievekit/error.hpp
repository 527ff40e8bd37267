#pragma once

#include <stdexcept>
#include <string>

#include "sievekit/export.h"
#include "sievekit/standard.hpp"

namespace sievekit {

enum class ErrorKind {
  invalid_argument,  ///< The request makes no sense, whatever the machine.
  not_found,         ///< There is no such prime, or the limit given was too low to find the answer.
  overflow,          ///< A result does not fit the type or buffer that was to hold it.
  memory,            ///< The job needs more memory than the budget or the machine has.
  io,                ///< The system refused a read or a write.
  bad_data,          ///< A file or a text is damaged, or is not what it should be.
  cancelled,         ///< Options::cancel was set.
};

/// What the library throws, besides std::bad_alloc and whatever a caller's own callback throws.
class SIEVEKIT_API Error : public std::runtime_error {
 public:
  Error(ErrorKind kind, const std::string& message, int error_number = 0)
      : std::runtime_error(message), kind_(kind), error_number_(error_number) {}

  [[nodiscard]] ErrorKind kind() const noexcept { return kind_; }

  /// For ErrorKind::io, the errno value that fits, such as ENOENT; otherwise, or if none does, 0.
  [[nodiscard]] int error_number() const noexcept { return error_number_; }

 private:
  ErrorKind kind_;
  int error_number_;
};

}  // namespace sievekit
