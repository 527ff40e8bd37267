#include "cli/console.hpp"

#include <poll.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>

#include "base/errors.hpp"
#include "base/math.hpp"
#include "base/stopwatch.hpp"
#include "formats/file.hpp"

namespace sievekit::cli {
namespace {

using namespace detail;

constexpr std::string_view kEraseLine = "\r\033[K";

std::atomic<bool> progress_shown = false;
bool printed = false;
bool progress_in_lines = false;

// There is nowhere to report that standard error has failed.
void write_error(std::string_view text) {
  [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, text.data(), text.size());
}

void clear_and_end(int signal) {
  clear_progress();
  static_cast<void>(std::signal(signal, SIG_DFL));
  static_cast<void>(std::raise(signal));
}

std::string duration_text(double seconds) {
  const u64 whole = saturating_cast(seconds + 1);
  if (whole < 100) return formatted("{} s", whole);
  if (whole < 6000) return formatted("{} min", ceil_div(whole, 60));
  if (whole < 200'000) return formatted("{} h", ceil_div(whole, 3600));
  return formatted("{} days", ceil_div(whole, 86400));
}

std::string progress_text(const Progress& progress, double seconds) {
  const double rate = real(progress.done) / seconds;
  const double share = real(progress.done) / real(std::max<u64>(progress.total, 1));
  const std::string left = rate > 0 ? duration_text(real(progress.total - progress.done) / rate) : "?";
  return formatted("{:5.1f}%  {:.3g}/s  {} left", 100 * share, rate, left);
}

}  // namespace

void set_up_signals() {
  sigset_t pipe;
  sigemptyset(&pipe);
  sigaddset(&pipe, SIGPIPE);
  pthread_sigmask(SIG_UNBLOCK, &pipe, nullptr);
  static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
  static_cast<void>(std::signal(SIGPIPE, clear_and_end));
  for (const int signal : {SIGINT, SIGTERM}) {  // a background job that was started deaf to these stays so
    if (std::signal(signal, clear_and_end) == SIG_IGN) static_cast<void>(std::signal(signal, SIG_IGN));
  }
}

void clear_progress() {
  if (progress_shown.exchange(false)) write_error(kEraseLine);
}

void print(std::string_view bytes) {
  static const bool on_terminal = isatty(STDOUT_FILENO) != 0;
  if (on_terminal) clear_progress();
  if (!printed && bytes.size() > 64 * kKiB) widen_pipe(STDOUT_FILENO);
  printed = true;
  write_all(STDOUT_FILENO, bytes, "standard output");
}

void close_output() {
  if (printed && close(dup(STDOUT_FILENO)) != 0 && errno != EINTR) fail_system("write to", "standard output");
}

void tell(std::string_view line) {
  clear_progress();
  write_error(std::string(line) + "\n");
}

std::function<void(const Progress&)> progress_reporter(bool quiet, bool watch_output, double formula_seconds) {
  const bool visible = !quiet && isatty(STDERR_FILENO) != 0;
  const bool in_lines = !quiet && !visible && progress_in_lines;
  return [=, watch = Stopwatch(), next_line = 5.0](const Progress& progress) mutable {
    pollfd output{STDOUT_FILENO, 0, 0};
    if (watch_output && poll(&output, 1, 0) == 1 && (output.revents & POLLERR) != 0) clear_and_end(SIGPIPE);
    if ((visible || in_lines) && formula_seconds != 0 && watch.seconds() >= 1 && progress.done != 0) {
      const double seconds = watch.seconds() * real(progress.total) / real(progress.done);
      if (seconds > 10 && seconds > 10 * formula_seconds) {
        tell("sievekit: this visits every number; --algorithm combinatorial gives the same answer far sooner");
        formula_seconds = 0;
      }
    }
    if (visible && watch.seconds() >= 1) {
      progress_shown = true;
      write_error(std::string(kEraseLine) + progress_text(progress, watch.seconds()));
    } else if (in_lines && watch.seconds() >= next_line) {
      tell(progress_text(progress, watch.seconds()));
      next_line = watch.seconds() + std::clamp(watch.seconds() / 4, 5.0, 60.0);  // a long job's log stays short
    }
  };
}

void show_progress_without_terminal() { progress_in_lines = true; }

}  // namespace sievekit::cli
