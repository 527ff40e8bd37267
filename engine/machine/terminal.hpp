// The system's calls for a program: its arguments, its terminal and its signals.
#pragma once

#include <string>
#include <vector>

namespace sievekit::detail::inline machine_layer::platform {

// Without the program's own name. On Windows they are made UTF-8.
std::vector<std::string> program_arguments(int argc, const char* const* argv);

// The files that an operand stands for. Where no shell has expanded its wildcards, this does.
std::vector<std::string> paths_matching(const std::string& operand);

bool is_terminal(int descriptor);

// These two are for the terminal on standard error. The second may be called by a signal's handler.
unsigned terminal_columns();  // 0 if unknown
void erase_terminal_line();

// Whether standard output is a pipe that nobody reads any more, where the system can tell.
bool output_has_lost_its_reader();

// These have the same numbers on every system. A process that one ends has the status 128 plus that number.
enum class Signal { interrupt = 2, closed_pipe = 13, terminate = 15 };

// The handler may run on any thread. A write beyond a limit on the size of files fails, and raises no signal.
void handle_signals(void (*handler)(Signal));

void end_by_signal(Signal signal);

}  // namespace sievekit::detail::inline machine_layer::platform
