#include "mpi/world.hpp"

#include <mpi.h>

#include <climits>
#include <cstdlib>

#include "base/errors.hpp"

namespace sievekit::mpi {
namespace {

bool started = false;
int neighbours = 1;

// Open MPI spends a fifth of a second on loading network drivers, which ranks on one machine do not need.
void skip_networks_if_alone() {
  const char* all = std::getenv("OMPI_COMM_WORLD_SIZE");
  const char* here = std::getenv("OMPI_COMM_WORLD_LOCAL_SIZE");
  if (all == nullptr || here == nullptr || std::string_view(all) != here ||
      std::getenv("OMPI_MCA_pml") != nullptr)
    return;
  setenv("OMPI_MCA_mtl", "^ofi,psm,psm2", 0);
}

bool announce(bool go) {
  int word = go ? 1 : 0;
  MPI_Bcast(&word, 1, MPI_INT, 0, MPI_COMM_WORLD);
  return word != 0;
}

}  // namespace

int run_world(int& argc, char**& argv, detail::FunctionRef<int()> program) {
  skip_networks_if_alone();
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  MPI_Comm machine = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
  MPI_Comm_size(machine, &neighbours);
  MPI_Comm_free(&machine);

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

unsigned ranks_on_this_machine() { return static_cast<unsigned>(neighbours); }

void send(int rank, const Words& words) {
  if (words.size() > INT_MAX)
    detail::fail(ErrorKind::overflow, "a chunk's result is too large to send; lower --chunk");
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
