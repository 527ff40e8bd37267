// Standard output, the progress line on standard error, and the signals that concern them.
#pragma once

#include <functional>
#include <string_view>

#include "sievekit/options.hpp"

namespace sievekit::cli {

// Makes a closed pipe end the process quietly, and a file-size limit a write error, whatever the parent chose.
void set_up_signals();

// From now on, a first Ctrl-C or request to end is only noted, so that a command can print what it has.
void defer_interrupts();
bool was_interrupted();
void end_if_interrupted();

// Unbuffered and checked.
void print(std::string_view bytes);

// Checks the last thing that can fail: some file systems report a full disk only on close.
void close_output();

// Rounded up, in a unit that suits it.
std::string duration_text(double seconds);

// A line on standard error.
void tell(std::string_view line);

struct ProgressStyle {
  bool quiet = false;
  bool in_lines = false;  // plain lines for a log, also on a terminal

  // End the process if standard output's reader has gone, so that a long silence between results does not keep
  // `| head` waiting.
  bool watch_output = false;

  const char* unit = nullptr;  // of the work, if its rate means anything
};

// For Options::progress.
std::function<void(const Progress&)> progress_reporter(ProgressStyle style);

void clear_progress();

// From now on, where standard error is no terminal, progress is a plain line every few seconds.
void show_progress_without_terminal();

}  // namespace sievekit::cli
