#include "mpi/share.hpp"

#include <filesystem>
#include <future>

#include "base/errors.hpp"
#include "base/stopwatch.hpp"
#include "cli/carry_out.hpp"
#include "cli/chunks/dealer.hpp"
#include "cli/console.hpp"
#include "io/output/sink.hpp"
#include "mpi/world.hpp"
#include "sievekit/info.hpp"

namespace sievekit::mpi {

using namespace detail;
using cli::ChunkedJob;
using cli::Chunks;
using cli::Dealer;

namespace {

// Ranks on one machine share its memory, and its cores unless the launcher has bound each to its own.
Options rank_options(const cli::Call& call) {
  Options options = call.options();
  options.progress = nullptr;
  const unsigned ranks = own_host().ranks;
  if (options.threads == 0) options.threads = own_host().own_cores;
  if (options.memory == 0 && ranks > 1) options.memory = machine().free_memory / 8 * 7 / ranks;
  return options;
}

void serve(const ChunkedJob& job, const Options& options) {
  for (Words order = receive(0); order.at(0) <= order.at(1); order = receive(0))
    send(0, job.runner(order.at(2) != 0)({order[0], order[1]}, options));
}

class Foreman {
 public:
  Foreman(const ChunkedJob& job, Options options, Chunks& chunks, Range widths)
      : job_(job),
        options_(std::move(options)),
        chunks_(chunks),
        orders_(rank_count()),
        dealer_(chunks.unfinished(), widths, orders_.size()) {
    options_.cancel = &leaving_;
    done_ = chunks.finished_size();
  }
  Foreman(const Foreman&) = delete;
  Foreman& operator=(const Foreman&) = delete;
  ~Foreman() { leaving_ = true; }  // the future then waits for its thread

  void run(const std::function<void(const Progress&)>& progress) {
    const u64 resumed = done_;
    for (int rank = 0; rank < rank_count(); ++rank) give(rank);
    for (Stopwatch reported; busy_ > 0;) {
      const auto rank = waiting_rank();
      if (rank) take(*rank, receive(*rank));
      const std::chrono::duration<double> pause(rank ? 0 : nap());
      if (!own_.valid()) {
        std::this_thread::sleep_for(pause);
      } else if (own_.wait_for(pause) == std::future_status::ready) {
        take(0, own_.get());
      }
      if (reported.seconds() < 0.1) continue;
      reported = {};
      progress({done_ - resumed, job_.range.size() - resumed});
    }
  }

 private:
  struct Order {
    Range chunk;
    Stopwatch given;
  };

  // MPI's own waiting would spin on a core that has work. This keeps no rank waiting for over 1% of its chunk's
  // time.
  [[nodiscard]] double nap() const {
    double seconds = 0.05;
    for (const Order& order : std::span(orders_).subspan(1)) {
      if (!order.chunk.empty()) seconds = std::min(seconds, order.given.seconds() / 100);
    }
    return std::max(seconds, 0.0005);
  }

  // An empty chunk dismisses the rank.
  void give(int rank) {
    const Range chunk = dealer_.deal(rank);
    const bool again = chunks_.was_begun(chunk.first);
    orders_[rank] = {chunk, {}};
    if (!chunk.empty()) {
      ++busy_;
      chunks_.begin(chunk);
    }
    if (rank != 0) return send(rank, {chunk.first, chunk.last, again ? 1U : 0U});
    if (!chunk.empty()) own_ = std::async(std::launch::async, job_.runner(again), chunk, std::cref(options_));
  }

  void take(int rank, Words words) {
    const Range chunk = orders_[rank].chunk;
    dealer_.report(rank, chunk, orders_[rank].given.seconds());
    --busy_;
    give(rank);
    chunks_.add(chunk, std::move(words));
    done_ += chunk.size();
  }

  const ChunkedJob& job_;
  Options options_;
  Chunks& chunks_;
  std::vector<Order> orders_;
  Dealer dealer_;
  int busy_ = 0;
  u64 done_ = 0;
  std::atomic<bool> leaving_ = false;
  std::future<Words> own_;
};

Range widths_of(const cli::Call& call, const ChunkedJob& job) {
  if (const auto width = call.number("--chunk")) {
    if (*width == 0) reject("--chunk must be at least 1");
    return {*width, *width};
  }
  return {std::min(job.widths.first, ceil_div(job.range.size(), rank_count())), job.widths.last};
}

std::string journal_path(const cli::Call& call) {
  const std::string output = call.output().path;
  const bool to_file = !output.empty() && !is_written_in_place(output);
  std::string path = call.text("--journal").value_or(to_file ? output + ".chunks" : "");
  if (path.empty() && call.has("--resume")) reject("--resume needs the job's --journal, or its --output");
  return path;
}

}  // namespace

void share(const cli::Call& call, const ChunkedJob& job) {
  if (own_rank() != 0) return serve(job, rank_options(call));
  const Range widths = widths_of(call, job);
  // The job's plan is that of one rank, for the widest chunk that it could get.
  const u64 width = std::clamp(ceil_div(job.range.size(), rank_count()), widths.first, widths.last);
  const Plan plan = plan_of_chunk(job, width, rank_options(call));
  if (call.is_dry_run()) return cli::print_plan(call, plan);

  Chunks chunks(job.range);
  open_journal(call, job, journal_path(call), call.has("--resume"), chunks);
  if (const unsigned idle = own_host().idle_cores;
      idle != 0 && !call.has("--threads") && !call.has("--quiet")) {
    cli::tell(
        formatted("sievekit-mpi: warning: the ranks are bound so that {} of this host's cores stay idle; give "
                  "mpirun --bind-to none",
                  idle));
  }
  start_ranks();
  Foreman(job, rank_options(call), chunks, widths).run(call.options().progress);

  job.report(chunks.results());
  chunks.remove_journal();
}

}  // namespace sievekit::mpi
