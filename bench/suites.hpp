#pragma once

#include <benchmark/benchmark.h>

#include <functional>
#include <string>
#include <vector>

#include "kernels/types.hpp"

namespace sievekit::bench {

using namespace detail;

// Times `work`, which deals with so many items, by the wall clock: CPU time would miss the other threads.
void add(const std::string& name, u64 items, std::function<u64()> work);

// 1, 2, 4, ... and all the cores.
std::vector<unsigned> thread_counts();

u64 power_of_ten(int exponent);

void add_kernels();
void add_jobs();
void add_library();
void add_numbers();
void add_sums();

}  // namespace sievekit::bench
