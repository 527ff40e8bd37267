// The system's calls for processors and memory. Like files.hpp, terminal.hpp and host.hpp, this has one source
// in posix/ and one in windows/. Where a system lacks a call, only speed or detail is lost.
#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/types.hpp"

namespace sievekit::detail::inline machine_layer::platform {

// The hardware threads on which the calling thread may run, ascending.
std::vector<unsigned> allowed_cpus();
unsigned allowed_cpu_count();

// Moves the calling thread to those of these that it may have. False if the system will not.
bool run_on(std::span<const unsigned> cpus);

// The one that it is on now, or 0.
unsigned current_cpu();

// The processor time that all the threads of this process have had.
double cpu_seconds();

// The bytes of a core's L1 data cache and of its L2; 0 if unknown.
std::array<u64, 2> cache_sizes();

std::string cpu_name();

// The bytes that can be taken without swapping or, if the system does not say, all that it has.
u64 available_memory();

// The bytes that the limits of this process still let it map.
u64 free_address_space();

// A number of threads that the limits of this user surely let it start.
u64 surely_free_threads();

// Whether this process came from a fork() of one that had loaded the library.
bool is_forked_child();

u64 process_id();

// Whether it is certain that no process on this host has the number.
bool has_process_ended(u64 id);

// As aligned_alloc, realloc and free. A block that has been resized need not keep its alignment.
void* allocate_aligned(size_t alignment, size_t bytes);
void* resize_block(void* memory, size_t kept, size_t bytes);
void free_block(void* memory);

inline constexpr u64 kHugePage = u64{2} << 20;

// For whole huge pages that have not been written yet.
void ask_for_huge_pages(void* memory, size_t bytes);

// Lets the system take back whole huge pages before their block is freed. Their contents may be lost.
void discard_pages(void* memory, size_t bytes);

}  // namespace sievekit::detail::inline machine_layer::platform
