// The only code that knows MPI. One thread makes all the calls, and a failed one ends the job, as MPI has it.
#pragma once

#include <span>

#include "base/function_ref.hpp"
#include "io/words.hpp"

namespace sievekit::mpi {

using detail::Words;

// Rank 0 runs `program` first, so that help and wrong usage are printed once. The others run it only when rank
// 0 calls `start_ranks`; from then on, a nonzero status on any rank ends them all.
int run_world(int& argc, char**& argv, detail::FunctionRef<int()> program);
void start_ranks();

int own_rank();
int rank_count();

struct Host {
  unsigned ranks = 1;
  unsigned own_cores = 1;   // this rank's share
  unsigned idle_cores = 0;  // that the job may use, but to which no rank is bound
};
const Host& own_host();

// A message is short: it has a few words, or a slice of a ledger.
void send(int rank, std::span<const detail::u64> words);
Words receive(int rank);

// A rank whose message can be received without waiting.
std::optional<int> waiting_rank();

}  // namespace sievekit::mpi
