// One output as numbered files: primes.txt becomes primes-0001.txt, primes-0002.txt, ...
// The range is cut by an estimate, before any sieving, so each file is a job of its own that can be resumed.
#pragma once

#include "base/function_ref.hpp"
#include "base/range.hpp"
#include "io/output/sink.hpp"

namespace sievekit::detail::inline io_layer {

inline constexpr u64 kMaxNumberedFiles = 100'000;

// The path with "-NUMBER" before its extension, in enough digits for names up to `count` to sort in order.
std::string numbered_path(const std::string& path, Compression compression, u64 number, u64 count);

// Refuses a path that is no regular file's, or that an earlier job has numbered beyond `count`.
void check_may_number(const std::string& path, Compression compression, u64 count);

// Writes file `number` of `count`, from 1.
using WritePart = FunctionRef<void(Range part, const Output& output, u64 number, u64 count)>;

// Of the layout, only the form and the names of the job are used.
void write_numbered_files(const Output& output, const Layout& whole, Range range,
                          FunctionRef<u64(Range)> likely_max_bytes, WritePart write);

}  // namespace sievekit::detail::inline io_layer
