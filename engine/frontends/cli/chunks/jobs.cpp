#include "cli/chunks/jobs.hpp"
#include "machine/paths.hpp"

namespace sievekit::cli {

using namespace detail;

Range sieve_widths(WideRange numbers) {
  // So that a kill loses less than a minute. Above this root, primes are tested, which takes longer but needs
  // no preparing.
  constexpr u64 kMaxSievedRoot = u64{1} << 35;
  constexpr u64 kTestedWidth = u64{1} << 26;
  const u64 root = wide_isqrt(numbers.last);
  if (root > kMaxSievedRoot) return {kTestedWidth, kMax64};
  return {std::clamp(4 * root, u64{1} << 28, u64{1} << 34), kMax64};
}

Plan plan_of_chunk(const ChunkedJob& job, u64 width, const Options& options) {
  job.plan(job.range & Range::starting(job.range.first, 1), options);
  return job.plan(job.range & Range::ending(job.range.last, width), options);
}

void open_journal(const Call& call, const ChunkedJob& job, const std::string& path, bool resume,
                  Chunks& chunks) {
  const std::string output = call.output().path;
  const auto names_journal = [&](const char* suffix) {
    return std::filesystem::weakly_canonical(std::filesystem::absolute(native_path(path))) ==
           std::filesystem::weakly_canonical(std::filesystem::absolute(native_path(output + suffix)));
  };
  if (!path.empty() && !output.empty() &&
      std::ranges::any_of(std::array{"", ".journal", ".partial"}, names_journal))
    reject("the output needs the name {}; choose another for the journal", path);
  const bool resumed =
      !path.empty() && chunks.keep_journal(path, formatted("mpi {}", job.name), resume, call.has("--force"));
  try {
    job.check(chunks);
  } catch (const Error&) {
    if (!resumed) chunks.remove_journal();
    throw;
  }
}

void try_report(const Call& call, Formats formats) {
  if (!is_written_in_place(call.output().path)) static_cast<void>(Report(call, Results::one, formats));
}

}  // namespace sievekit::cli
