#include "machine_bench/workloads.hpp"

#include "base/errors.hpp"
#include "io/file.hpp"
#include "io/words.hpp"
#include "machine/paths.hpp"
#include "machine/platform.hpp"
#include "parallel/planned.hpp"
#include "sievekit/info.hpp"
#include "sievekit/sg.hpp"
#include "sievekit/tables.hpp"

namespace sievekit::cli {

using namespace detail;

namespace {

// To three digits, so that no machine's rounding changes a task.
u64 scaled(double base, double size) {
  const auto exact = static_cast<u64>(std::llround(base * size));
  u64 unit = 1;
  while (exact / unit >= 1000) unit *= 10;
  return std::max<u64>((exact + unit / 2) / unit * unit, 1);
}

// 1500000 as 1.5e6.
std::string short_number(u64 n) {
  const std::string digits = std::to_string(n);
  const size_t kept = digits.find_last_not_of('0') + 1;
  if (digits.size() < kept + 3) return std::to_string(n);
  return formatted("{}{}e{}", digits.substr(0, 1), kept > 1 ? "." + digits.substr(1, kept - 1) : "",
                   digits.size() - 1);
}

auto checked_by(std::function<Work<u64>(Job&)> planner) {
  return [planner = std::move(planner)](const Options& options) { return planned<u64>(options, planner); };
}

Trial count_trial(std::string command, Range range, const std::function<Work<u64>(Job&)>& check) {
  return {
      std::move(command), range.last - range.first,
      [=](const Options& options) { return count_primes(range.first, range.last, options); },
      [=](const Options& options) { return plan_count_matches({}, range.first, range.last, options).plan(); },
      checked_by(check)};
}

Trial low_count(u64 stop) {
  return count_trial(formatted("count {}", short_number(stop)), {0, stop},
                     [=](Job& job) { return plan_count_by_recurrence(job, stop); });
}

Trial high_count(u64 start, u64 width) {
  const Range range{start, start + width};
  return count_trial(formatted("count {} --dist {}", short_number(start), short_number(width)), range,
                     [=](Job& job) { return plan_plain_count(job, range); });
}

Trial l1_task(double size) { return low_count(scaled(3e9, size)); }
Trial l2_task(double size) { return high_count(4'000'000'000'000, scaled(3e8, size)); }
Trial memory_task(double size) { return high_count(10'000'000'000'000'000, scaled(5e8, size)); }
Trial linear_task(double size) { return low_count(std::min<u64>(scaled(1e9, size), 30'000'000'000)); }

// Plain methods would take minutes to check the shared jobs. The formulas use none of the sieves that are
// timed.
Options by_formula(Options options) {
  options.algorithm = "combinatorial";
  return options;
}

Trial shared_low_task(double size) { return low_count(scaled(1e11, size)); }

Trial shared_high_task(double size) {
  constexpr u64 kStart = 100'000'000'000'000;
  const u64 width = scaled(2e10, size);
  Trial trial = high_count(kStart, width);
  trial.reference = [=](const Options& options) {
    return plan_count_matches({}, kStart, kStart + width, by_formula(options));
  };
  return trial;
}

constexpr u64 kTableStart = 10'000'000'000;

// The sum is taken modulo 2^64.
Planned<u64> plan_totient_sum(Range range, const Options& options) {
  return then(plan_sum_table(Function::phi, range.first, range.last, options),
              [](i128 sum) { return static_cast<u64>(sum); });
}

Trial table_task(double size) {
  const u64 width = scaled(1e7, size);
  const Range range{kTableStart, kTableStart + width};
  return {formatted("table phi {} --dist {} --sum", short_number(kTableStart), short_number(width)), width,
          [=](const Options& options) { return plan_totient_sum(range, options).run(); },
          [=](const Options& options) { return plan_totient_sum(range, options).plan(); },
          checked_by([=](Job& job) { return plan_plain_totient_sum(job, range); })};
}

Trial shared_table_task(double size) {
  Trial trial = table_task(100 * size);
  trial.reference = [range = Range{kTableStart, kTableStart + trial.items}](const Options& options) {
    return plan_totient_sum(range, by_formula(options));
  };
  return trial;
}

// The caller reads every byte once, as a write would.
Trial output_task(double size) {
  const u64 stop = scaled(3e8, size);
  const auto run = [=](const Options& options) {
    RunningChecksum sum;
    write_primes({0, stop}, {.writer = [&](std::string_view bytes) { sum.add(bytes); }}, options);
    return sum.value();
  };
  const auto plan = [=](const Options& options) { return plan_write_primes({0, stop}, {}, options).plan(); };
  return {formatted("list {}", short_number(stop)), stop, run, plan,
          checked_by([=](Job& job) { return plan_checksum_of_lines(job, stop); })};
}

// The size stops growing near 1.5 GB, which a temporary folder should have.
Trial file_task(double size) {
  const u64 stop = scaled(3e8, std::min(size, 10.0));
  const std::string path = path_text(std::filesystem::temp_directory_path() /
                                     formatted("sievekit-bench-{}.txt", platform::process_id()));
  const auto run = [=](const Options& options) {
    write_primes({0, stop}, {.path = path}, options);
    return u64{0};
  };
  const auto read_back = [=] {
    const File file(path, OpenMode::read);
    platform::remove_file(path);
    RunningChecksum sum;
    for (u64 at = 0; at < file.size(); at += kMiB) sum.add(file.read_at(at, kMiB));
    return sum.value();
  };
  const auto plan = [=](const Options& options) {
    return plan_write_primes({0, stop}, {.path = path}, options).plan();
  };
  return {formatted("list {} -o FILE", short_number(stop)),
          stop,
          run,
          plan,
          checked_by([=](Job& job) { return plan_checksum_of_lines(job, stop); }),
          read_back};
}

Trial sg_task(double size) {
  const u64 last = scaled(5e5, std::cbrt(size * size));  // the work grows as last^1.5
  const auto digest = [](const std::vector<u32>& table) {
    return checksum({reinterpret_cast<const char*>(table.data()), table.size() * sizeof(u32)});
  };
  const auto run = [=](const Options& options) { return digest(sg_table(Rule("squares"), last, options)); };
  const auto plan = [=](const Options& options) {
    return plan_wide_sg_values(Rule("squares"), std::array{last}, options).plan();
  };
  const auto check = [=](const Options& options) {
    const std::vector<u32> table = sg_table(Rule("squares"), last, options);
    Job job(options);
    if (!obeys_square_moves(job, table))
      fail(ErrorKind::bad_data, "wrong result: 'sg table squares {}' breaks the game's rule",
           short_number(last));
    return digest(table);
  };
  const auto reference = [=](const Options& options) {
    return Planned<u64>(plan(options), [=] { return check(options); });
  };
  return {formatted("sg table squares {}", short_number(last)), last, run, plan, reference};
}

// A score is of sieving, so `auto`, which may take a formula, is not among these.
std::vector<Contender> without_formulas(std::vector<Contender> all) {
  for (const Algorithm& formula : formula_algorithms())
    std::erase_if(all, [&](const Contender& sieve) { return sieve.name == formula.name; });
  return all;
}

std::vector<Contender> sieves() { return without_formulas(sieve_algorithms()); }
std::vector<Contender> table_sieves() { return without_formulas(table_algorithms()); }

// FAMILY-baseline, and then the family's other sieves.
std::vector<std::string> sieve_family(const std::string& family) {
  std::vector<std::string> names{family + "-baseline"};
  for (const Contender& sieve : sieves()) {
    if (sieve.name.starts_with(family) && sieve.name != names.front()) names.push_back(sieve.name);
  }
  return names;
}

constexpr const char* kBlocked = "eratosthenes-blocked";

}  // namespace

std::span<const Workload> shared_workloads() {
  static const std::vector<Workload> all{
      {"low", "handing out tasks", kBlocked, shared_low_task, sieves},
      {"high", "sieving primes that all cores read", kBlocked, shared_high_task, sieves},
      {"phi", "a table's blocks", kBlocked, shared_table_task, table_sieves}};
  return all;
}

std::span<const Workload> workloads() {
  static const std::vector<Workload> all{
      {"l1", "sieving within L1", kBlocked, l1_task, sieves, sieve_family("eratosthenes"), 1.0 / 60},
      {"l2", "sieving primes that cross off in blocks in L2", kBlocked, l2_task, sieves},
      {"memory", "a window and buckets beyond the caches", kBlocked, memory_task, sieves},
      {"linear", "the linear sieve", "linear-blocked", linear_task, sieves, sieve_family("linear"), 0.05},
      {"table", "multiplying, in an arithmetic function", kBlocked, table_task, table_sieves},
      {"output",
       "turning primes into text, in order",
       kBlocked,
       output_task,
       sieves,
       {"eratosthenes-baseline", kBlocked},
       1.0 / 6},
      {"sg",
       "values that depend on earlier ones",
       "auto",
       sg_task,
       sg_algorithms,
       {"baseline", "dfs", "auto"},
       0.35},
      {"file",
       "a text file in the temporary folder, synced to the disk",
       kBlocked,
       file_task,
       sieves,
       {},
       0,
       true},
  };
  return all;
}

}  // namespace sievekit::cli
