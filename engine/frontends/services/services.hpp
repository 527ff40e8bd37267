// All that the front ends know of the sieves, tables and games beyond the public API. They also use the
// plumbing of base/, formats/ and parallel/. This header is not installed, and promises nothing.
#pragma once

#include <string>
#include <vector>

#include "io/format.hpp"
#include "machine/tuning.hpp"
#include "sievekit/files.hpp"
#include "sievekit/sg.hpp"

namespace sievekit::services {

// What "auto" and the defaults come to on this machine. Rejects an instruction set that the CPU lacks.
struct Setup {
  const char* isa;
  detail::Tuning tuning;
};
Setup setup_of(const Options& options);

// These reject now what a later call would, for front ends that must know before they share out the work.
void check_sieve_algorithm(const Options& options);
void check_table_range(std::uint64_t start, std::uint64_t stop);
void check_listing(const Listing& listing, const Output& output, const Options& options);

// Factors in parallel. The factors of number i are those from offset i up to offset i + 1.
using Factorisations = std::pair<std::vector<std::uint64_t>, std::vector<std::uint64_t>>;
Factorisations factor_each(std::span<const std::uint64_t> numbers, const Options& options);

// A rule whose file of moves, if it has one, is read within the memory budget.
Rule rule_named(std::string_view text, const Options& options);

// For the heading of a journal: the format that a listing would have, and a pattern in words after a space.
detail::Format listing_format(const Output& output, const Pattern& pattern);
std::string describe_pattern(const Pattern& pattern);

}  // namespace sievekit::services
