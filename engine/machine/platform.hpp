// The calls that differ between Linux, macOS and FreeBSD. Apart from the advice of huge pages in
// base/buffer.cpp, all other code keeps to POSIX, or reads files under /proc and /sys that may be missing.
// Where a system lacks a call, only speed or detail is lost.
#pragma once

#include <sys/stat.h>

#include <array>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/types.hpp"

namespace sievekit::detail::platform {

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

// The name in the text of Linux's /proc/cpuinfo, which for 64-bit Arm has only the codes of a maker and a part.
std::string cpu_name_in(std::string_view cpuinfo);

// The bytes that can be taken without swapping or, if the system does not say, all that it has.
u64 available_memory();

// Asks for a larger buffer if the descriptor is a pipe, so that writer and reader wake each other less often.
void widen_pipe(int descriptor);

// Has the disk begin on bytes that were just written, without waiting.
void start_writeback(int descriptor, u64 offset, u64 size);

// As fsync, and on macOS through the drive's own cache too.
int sync_to_disk(int descriptor);

// False if `to` exists, or if the system cannot rename on that condition.
bool rename_if_free(const std::string& from, const std::string& to);

std::array<i64, 2> modified_at(const struct stat& status);

}  // namespace sievekit::detail::platform
