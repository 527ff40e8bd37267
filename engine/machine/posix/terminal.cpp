#include "machine/terminal.hpp"

#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>
#include <algorithm>
#include <atomic>
#include <csignal>

#include "machine/files.hpp"

namespace sievekit::detail::inline machine_layer::platform {

namespace {

static_assert(Signal{SIGINT} == Signal::interrupt && Signal{SIGPIPE} == Signal::closed_pipe &&
              Signal{SIGTERM} == Signal::terminate);

std::atomic<void (*)(Signal)> signal_handler = nullptr;

void pass_on_signal(int number) { signal_handler.load()(Signal{number}); }

}  // namespace

std::vector<std::string> program_arguments(int argc, const char* const* argv) {
  return {argv + std::min(argc, 1), argv + argc};
}

std::vector<std::string> paths_matching(const std::string& operand) { return {operand}; }

bool is_terminal(int descriptor) { return isatty(descriptor) != 0; }

unsigned terminal_columns() {
  winsize terminal{};
  return ioctl(kStandardError, TIOCGWINSZ, &terminal) == 0 ? terminal.ws_col : 0;
}

void erase_terminal_line() { write_some(kStandardError, "\r\033[K"); }

bool output_has_lost_its_reader() {
  pollfd output{kStandardOutput, 0, 0};
  return poll(&output, 1, 0) == 1 && (output.revents & POLLERR) != 0;
}

// A closed pipe is heard whatever the parent chose, but a background job that was started deaf to the others
// stays so.
void handle_signals(void (*handler)(Signal)) {
  signal_handler = handler;
  sigset_t pipe;
  sigemptyset(&pipe);
  sigaddset(&pipe, SIGPIPE);
  pthread_sigmask(SIG_UNBLOCK, &pipe, nullptr);
  static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
  static_cast<void>(std::signal(SIGPIPE, pass_on_signal));
  for (const int signal : {SIGINT, SIGTERM}) {
    if (std::signal(signal, pass_on_signal) == SIG_IGN) static_cast<void>(std::signal(signal, SIG_IGN));
  }
}

void end_by_signal(Signal signal) {
  static_cast<void>(std::signal(static_cast<int>(signal), SIG_DFL));
  static_cast<void>(std::raise(static_cast<int>(signal)));
}

}  // namespace sievekit::detail::inline machine_layer::platform
