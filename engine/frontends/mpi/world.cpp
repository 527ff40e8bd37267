#include "mpi/world.hpp"

#include <mpi.h>

#include <cstring>
#include <future>
#include <numeric>

#include "base/errors.hpp"
#include "machine/machine.hpp"
#include "machine/platform.hpp"

namespace sievekit::mpi {
namespace {

bool started = false;
Host host;

constexpr size_t kMaxCpus = 8192;

std::vector<int> own_cpus() {
  std::vector<int> allowed(kMaxCpus);
  for (const unsigned cpu : detail::platform::allowed_cpus()) allowed.at(cpu) = 1;
  return allowed;
}

// A thread that asks for every CPU is given those that the job's cpuset allows, whatever the launcher's
// binding.
unsigned cpus_without_binding() {
  return std::async(std::launch::async,
                    [] {
                      std::vector<unsigned> all(kMaxCpus);
                      std::iota(all.begin(), all.end(), 0U);
                      detail::platform::run_on(all);
                      return detail::usable_cores();
                    })
      .get();
}

// The ranks that have one CPU in common divide it. The remainder goes to the first ones, so that none is idle.
Host share_host() {
  MPI_Comm machine = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
  int ranks = 1;
  MPI_Comm_size(machine, &ranks);
  const std::vector<int> own = own_cpus();
  std::vector<int> sharers(kMaxCpus);
  std::vector<int> places(kMaxCpus);  // this rank's among them, from 1
  MPI_Allreduce(own.data(), sharers.data(), kMaxCpus, MPI_INT, MPI_SUM, machine);
  MPI_Scan(own.data(), places.data(), kMaxCpus, MPI_INT, MPI_SUM, machine);
  MPI_Comm_free(&machine);
  int mine = 0;
  int seen = 0;
  for (size_t cpu = 0; cpu < kMaxCpus; ++cpu) {
    if (own[cpu] != 0) mine += seen++ % sharers[cpu] + 1 == places[cpu] ? 1 : 0;
  }
  const auto used = static_cast<unsigned>(std::ranges::count_if(sharers, [](int count) { return count != 0; }));
  const unsigned usable = cpus_without_binding();  // a quota may allow fewer than are used
  const unsigned cores = static_cast<unsigned>(mine) * std::min(usable, used) / std::max(used, 1U);
  return {static_cast<unsigned>(ranks), std::max(cores, 1U), usable - std::min(usable, used)};
}

bool announce(bool go) {
  int word = go ? 1 : 0;
  MPI_Bcast(&word, 1, MPI_INT, 0, MPI_COMM_WORLD);
  return word != 0;
}

}  // namespace

int run_world(int& argc, char**& argv, detail::FunctionRef<int()> program) {
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  host = share_host();

  if (own_rank() != 0) started = announce(false);
  const int status = own_rank() == 0 || started ? program() : 0;
  if (own_rank() == 0 && !started) announce(false);
  if (started && status != 0 && rank_count() > 1) MPI_Abort(MPI_COMM_WORLD, status);
  MPI_Finalize();
  return status;
}

void start_ranks() { started = announce(true); }

int own_rank() {
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  return rank;
}

int rank_count() {
  int count = 0;
  MPI_Comm_size(MPI_COMM_WORLD, &count);
  return count;
}

const Host& own_host() { return host; }

void send(int rank, std::span<const detail::u64> words) {
  MPI_Send(words.data(), static_cast<int>(words.size()), MPI_UINT64_T, rank, 0, MPI_COMM_WORLD);
}

Words receive(int rank) {
  MPI_Status status;
  int count = 0;
  MPI_Probe(rank, 0, MPI_COMM_WORLD, &status);
  MPI_Get_count(&status, MPI_UINT64_T, &count);
  Words words(count);
  MPI_Recv(words.data(), count, MPI_UINT64_T, rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  return words;
}

std::optional<int> waiting_rank() {
  MPI_Status status;
  int found = 0;
  MPI_Iprobe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &found, &status);
  return found != 0 ? std::optional(status.MPI_SOURCE) : std::nullopt;
}

}  // namespace sievekit::mpi
