#include "c/bridge.hpp"

#include <cxxabi.h>

#include <array>
#include <cstring>

#include "base/text.hpp"
#include "sievekit/info.hpp"

namespace sievekit::c {
namespace {

// Fixed, so that reporting a lack of memory needs none.
thread_local std::array<char, 1024> last_error{};

sievekit_status record(sievekit_status status, std::string_view message) {
  last_error.at(message.copy(last_error.data(), last_error.size() - 1)) = '\0';
  return status;
}

// The statuses after SIEVEKIT_OK follow ErrorKind.
static_assert(SIEVEKIT_ERROR_CANCELLED == 1 + static_cast<int>(ErrorKind::cancelled));

// The options of the first release. Every later sievekit_options begins with them.
constexpr size_t kFirstOptionsSize = offsetof(sievekit_options, context) + sizeof(void*);

}  // namespace

sievekit_status record_failure() {
  try {
    throw;
  } catch (const Error& error) {
    const auto status = static_cast<sievekit_status>(1 + static_cast<int>(error.kind()));
    try {
      return record(status, detail::message_of(error, {"SIEVEKIT_FORCE", "SIEVEKIT_RESUME"}));
    } catch (const std::bad_alloc&) {
      return record(status, error.what());
    }
  } catch (const std::bad_alloc&) {
    return record(SIEVEKIT_ERROR_MEMORY, "out of memory");
  } catch (const std::exception& error) {
    return record(SIEVEKIT_ERROR_OTHER, error.what());
#ifdef __GLIBCXX__
  } catch (const abi::__forced_unwind&) {  // pthread_cancel, which must go on
    throw;
#endif
  } catch (...) {
    return record(SIEVEKIT_ERROR_OTHER, "a callback threw an exception");
  }
}

void reject_null(const char* name) { detail::reject("{} is NULL", name); }

void append(std::span<const u64> numbers, std::span<u64>& room) {
  if (numbers.size() > room.size()) detail::fail(ErrorKind::overflow, "the results do not fit the buffer");
  std::ranges::copy(numbers, room.begin());
  room = room.subspan(numbers.size());
}

void cancel_if(int request) {
  if (request != 0) detail::fail(ErrorKind::cancelled, "cancelled by a callback");
}

BlockVisitor block_visitor(sievekit_block_visitor visit, void* context) {
  return [call = calling(visit, context)](std::span<const u64> block) { call(block.data(), block.size()); };
}

OffsetVisitor offset_visitor(sievekit_offset_visitor visit, void* context) {
  return [call = calling(visit, context)](uint128 origin, std::span<const u64> offsets) {
    call(split_wide(origin), offsets.data(), offsets.size());
  };
}

Output output_of(const char* path, const char* format, unsigned flags) {
  if ((flags & ~(SIEVEKIT_FORCE | SIEVEKIT_RESUME)) != 0)
    detail::reject("the flags are SIEVEKIT_FORCE and SIEVEKIT_RESUME");
  return {.path = text_of(path, "path"),
          .format = format == nullptr ? "" : format,
          .force = (flags & SIEVEKIT_FORCE) != 0,
          .resume = (flags & SIEVEKIT_RESUME) != 0};
}

Pattern pattern_of(const sievekit_pattern* given) { return given == nullptr ? Pattern() : given->pattern; }

std::vector<Function> functions_of(const char* const* names, size_t count) {
  std::vector<Function> functions;
  for (const char* name : span_of(names, count, "functions"))
    functions.push_back(function_named(text_of(name, "a function")));
  return functions;
}

GapKind gap_kind_of(sievekit_gaps which) {
  constexpr std::array kKinds{GapKind::records, GapKind::at_least, GapKind::first_of_each_size};
  const auto number = static_cast<size_t>(which);
  if (number >= kKinds.size()) detail::reject("there is no sievekit_gaps {}", number);
  return kKinds.at(number);
}

Options options_of(const sievekit_options* given) {
  if (given == nullptr) return {};
  if (given->size < kFirstOptionsSize || given->size > 4096)
    detail::reject("the options' size is wrong; start from SIEVEKIT_OPTIONS_INIT");
  const std::string_view bytes(reinterpret_cast<const char*>(given), given->size);
  if (bytes.find_first_not_of('\0', sizeof(sievekit_options)) != std::string_view::npos)
    detail::reject("an option is set that sievekit {} does not have", version());
  sievekit_options known{};
  std::memcpy(&known, given, std::min(given->size, sizeof known));

  Options options{.threads = static_cast<unsigned>(std::min<u64>(known.threads, detail::kMax32)),
                  .memory = known.memory};
  if (known.algorithm != nullptr) options.algorithm = known.algorithm;
  if (known.isa != nullptr) options.isa = known.isa;
  if (known.progress != nullptr) {
    options.progress = [known](const Progress& progress) {
      cancel_if(known.progress(progress.done, progress.total, known.context));
    };
  }
  if (known.checkpoint != nullptr) options.checkpoint = known.checkpoint;
  return options;
}

}  // namespace sievekit::c

const char* sievekit_status_text(sievekit_status status) {
  constexpr std::array kTexts{"done",     "invalid argument",  "not found",
                              "overflow", "not enough memory", "input or output failed",
                              "bad data", "cancelled",         "another error"};
  return static_cast<size_t>(status) < kTexts.size() ? kTexts.at(status) : "unknown status";
}

const char* sievekit_last_error() { return sievekit::c::last_error.data(); }

const char* sievekit_version() { return sievekit::version(); }

char* sievekit_int128_text(sievekit_int128 value, char* text) {
  static_assert(SIEVEKIT_INT128_TEXT_SIZE > sievekit::detail::kMaxDigits);
  if (text != nullptr)
    *sievekit::detail::put(text, sievekit::to_string(sievekit::int128{value.high} << 64 | value.low)) = '\0';
  return text;
}
