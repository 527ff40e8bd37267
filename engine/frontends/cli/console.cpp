#include "cli/console.hpp"

#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>

#include "base/errors.hpp"
#include "base/math.hpp"
#include "base/stopwatch.hpp"
#include "base/text.hpp"
#include "io/file.hpp"

namespace sievekit::cli {
namespace {

using namespace detail;

constexpr std::string_view kEraseLine = "\r\033[K";

std::atomic<bool> progress_shown = false;
std::atomic<bool> defers_interrupts = false;
std::atomic<int> noted_signal = 0;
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

void on_interrupt(int signal) {
  if (!defers_interrupts || noted_signal.exchange(signal) != 0) clear_and_end(signal);
}

std::string duration_text(double seconds) {
  const u64 whole = saturating_cast(seconds + 1);
  if (whole < 100) return whole == 1 ? "1 second" : formatted("{} seconds", whole);
  if (whole < 6000) return formatted("{} minutes", ceil_div(whole, 60));
  if (whole < 200'000) return formatted("{} hours", ceil_div(whole, 3600));
  return formatted("{} days", ceil_div(whole, 86400));
}

std::string rate_text(double rate, const char* unit) {
  constexpr std::array kWords{"", "thousand ", "million ", "billion ", "trillion "};
  size_t thousands = 0;
  for (; rate >= 999.5 && thousands + 1 < kWords.size(); ++thousands) rate /= 1000;
  return formatted("{:.3g} {}{}/s", rate, kWords.at(thousands), unit);
}

double share_of(const Progress& progress) {
  return real(progress.done) / real(std::max<u64>(progress.total, 1));
}

std::string progress_text(const Progress& progress, double seconds, const char* unit) {
  std::string text = formatted("{:.1f}%", 100 * share_of(progress));
  if (unit != nullptr) text += ", " + rate_text(real(progress.done) / seconds, unit);
  if (bytes_written() >= kMiB) text += formatted(", {} written", size_text(bytes_written()));
  if (progress.done != 0) text += formatted(", {} left", duration_text(seconds / share_of(progress) - seconds));
  return text;
}

// A line that wraps could not be erased, so the bar takes only the room that the words leave.
std::string with_bar(const Progress& progress, const std::string& text) {
  winsize terminal{};
  const u64 columns =
      ioctl(STDERR_FILENO, TIOCGWINSZ, &terminal) == 0 && terminal.ws_col != 0 ? terminal.ws_col : 80;
  const u64 width = std::min<u64>(saturating_sub(columns, bytes_written() >= kMiB ? 72 : 56), 30);
  const u64 filled = saturating_cast(share_of(progress) * real(width));
  const std::string bar = width == 0 ? "" : formatted("[{:#<{}}{:.<{}}] ", "", filled, "", width - filled);
  return (bar + text).substr(0, columns - 1);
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
    if (std::signal(signal, on_interrupt) == SIG_IGN) static_cast<void>(std::signal(signal, SIG_IGN));
  }
}

void defer_interrupts() { defers_interrupts = true; }

bool was_interrupted() { return noted_signal != 0; }

void end_if_interrupted() {
  if (was_interrupted()) clear_and_end(noted_signal);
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

std::function<void(const Progress&)> progress_reporter(ProgressStyle style) {
  const bool on_terminal = !style.quiet && !style.in_lines && isatty(STDERR_FILENO) != 0;
  const bool in_lines = !style.quiet && !on_terminal && (style.in_lines || progress_in_lines);
  return [=, watch = Stopwatch(), next_line = style.in_lines ? 1.0 : 5.0](const Progress& progress) mutable {
    pollfd output{STDOUT_FILENO, 0, 0};
    if (style.watch_output && poll(&output, 1, 0) == 1 && (output.revents & POLLERR) != 0)
      clear_and_end(SIGPIPE);
    const double seconds = watch.seconds();
    if (seconds < 1 || !(on_terminal || in_lines)) return;

    if (on_terminal) {
      progress_shown = true;
      write_error(std::string(kEraseLine) + with_bar(progress, progress_text(progress, seconds, style.unit)));
    } else if (seconds >= next_line) {
      tell(progress_text(progress, seconds, style.unit));
      next_line = seconds + std::clamp(seconds / 4, 5.0, 60.0);  // a long job's log stays short
    }
  };
}

void show_progress_without_terminal() { progress_in_lines = true; }

}  // namespace sievekit::cli
