#include "mpi/share.hpp"

#include <future>

#include "base/errors.hpp"
#include "base/stopwatch.hpp"
#include "chunks/dealer.hpp"
#include "console/carry_out.hpp"
#include "console/console.hpp"
#include "io/output/sink.hpp"
#include "mpi/world.hpp"
#include "sievekit/info.hpp"

namespace sievekit::mpi {

using namespace detail;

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

// A chunk's summary waits in a temporary file until it is whole, and then goes to rank 0 in slices.
std::unique_ptr<Ledger> summarise(const SharedJob& job, Range chunk, History history, const Options& options) {
  auto own = std::make_unique<Ledger>(chunk);
  const auto work = job.summariser_for ? job.summariser_for(history) : job.fold.chunks.summarise;
  own->add(chunk, [&](WordsVisitor keep) { work(chunk, options, keep); });
  return own;
}

// An order is a chunk's ends, and its history. An empty message ends the answer.
void serve(const SharedJob& job, const Options& options) {
  for (Words order = receive(0); order.at(0) <= order.at(1); order = receive(0)) {
    const History history{.was_begun = order.at(2) != 0, .has_former_name = order.at(3) != 0};
    const auto summary = summarise(job, {order[0], order[1]}, history, options);
    summary->read([](std::span<const u64> slice) { send(0, slice); });
    send(0, {});
  }
}

void receive_summary(int rank, WordsVisitor keep) {
  for (Words slice = receive(rank); !slice.empty(); slice = receive(rank)) keep(slice);
}

class Foreman {
 public:
  Foreman(const SharedJob& job, Options options, Ledger& ledger, Range widths)
      : job_(job),
        options_(std::move(options)),
        ledger_(ledger),
        orders_(rank_count()),
        dealer_(ledger.unfinished(), widths, orders_.size()) {
    options_.cancel = &leaving_;
    done_ = ledger.finished_size();
  }
  Foreman(const Foreman&) = delete;
  Foreman& operator=(const Foreman&) = delete;
  ~Foreman() { leaving_ = true; }  // the future then waits for its thread

  void run(const std::function<void(const Progress&)>& progress) {
    const u64 resumed = done_;
    for (int rank = 0; rank < rank_count(); ++rank) give(rank);
    for (Stopwatch reported; busy_ > 0;) {
      const auto rank = waiting_rank();
      if (rank) take(*rank, [&](WordsVisitor keep) { receive_summary(*rank, keep); });
      const std::chrono::duration<double> pause(rank ? 0 : nap());
      if (!own_.valid()) {
        std::this_thread::sleep_for(pause);
      } else if (own_.wait_for(pause) == std::future_status::ready) {
        take(0, [&](WordsVisitor keep) { own_.get()->read(keep); });
      }
      if (reported.seconds() < 0.1) continue;
      reported = {};
      progress({done_ - resumed, job_.fold.chunks.range.size() - resumed});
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
    const History history{ledger_.was_begun(chunk.first), ledger_.has_former_name()};
    orders_[rank] = {chunk, {}};
    if (!chunk.empty()) {
      ++busy_;
      ledger_.begin(chunk);
    }
    if (rank != 0)
      return send(rank, Words{chunk.first, chunk.last, u64{history.was_begun}, u64{history.has_former_name}});
    if (!chunk.empty())
      own_ = std::async(std::launch::async, summarise, std::cref(job_), chunk, history, std::cref(options_));
  }

  void take(int rank, FunctionRef<void(WordsVisitor keep)> read_summary) {
    const Range chunk = orders_[rank].chunk;
    dealer_.report(rank, chunk, orders_[rank].given.seconds());
    ledger_.add(chunk, read_summary);
    done_ += chunk.size();
    --busy_;
    give(rank);
  }

  const SharedJob& job_;
  Options options_;
  Ledger& ledger_;
  std::vector<Order> orders_;
  Dealer dealer_;
  int busy_ = 0;
  u64 done_ = 0;
  std::atomic<bool> leaving_ = false;
  std::future<std::unique_ptr<Ledger>> own_;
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

void share(const cli::Call& call, const SharedJob& job) {
  if (own_rank() != 0) return serve(job, rank_options(call));
  const ChunkedJob& chunks = job.fold.chunks;
  const Range widths = widths_of(call, chunks);
  // The job's plan is that of one rank, for the widest chunk that it could get.
  const u64 width = std::clamp(ceil_div(chunks.range.size(), rank_count()), widths.first, widths.last);
  const Plan plan = chunks.plan_of_widest(width, rank_options(call));
  if (call.is_dry_run()) return cli::print_plan(call, plan);

  const std::string path = journal_path(call);
  job.fold.check(path);
  Ledger ledger(
      chunks.range, path, chunks.name,
      {.resume = call.has("--resume"), .force = call.has("--force"), .former_job = chunks.former_name});
  try {
    job.check_journal(ledger);
  } catch (const Error&) {
    if (!ledger.is_resumed()) ledger.remove_journal();
    throw;
  }
  if (const unsigned idle = own_host().idle_cores;
      idle != 0 && !call.has("--threads") && !call.has("--quiet")) {
    cli::tell(
        formatted("sievekit-mpi: warning: the ranks are bound so that {} of this host's cores stay idle; give "
                  "mpirun --bind-to none",
                  idle));
  }
  start_ranks();
  Foreman(job, rank_options(call), ledger, widths).run(call.options().progress);

  job.fold.merge(ledger, rank_options(call));
  ledger.remove_journal();
}

}  // namespace sievekit::mpi
