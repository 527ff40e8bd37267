// What the project's own front ends use beyond the public API. This header is not installed, and promises
// nothing.
#pragma once

#include "base/buffer.hpp"
#include "base/errors.hpp"  // messages in the library's manner
#include "base/estimates.hpp"
#include "base/named.hpp"
#include "base/number.hpp"  // the number syntax
#include "base/range.hpp"
#include "base/stopwatch.hpp"
#include "base/text.hpp"
#include "base/tuning.hpp"   // --tile and --block
#include "formats/file.hpp"  // checked reads and writes
#include "formats/input/judge.hpp"
#include "formats/input/text_input.hpp"
#include "formats/output/journal.hpp"  // MPI's finished chunks
#include "formats/output/safe_file.hpp"
#include "formats/output/sink.hpp"  // -o for every command
#include "formats/output/split.hpp"
#include "formats/rows/factor_rows.hpp"
#include "games/builder.hpp"     // the registries, for bench
#include "parallel/ordered.hpp"  // checked options, and threads for the front ends' own loops
#include "primes/write.hpp"      // the checks of a listing
#include "sieve/registry.hpp"
#include "tables/run.hpp"
