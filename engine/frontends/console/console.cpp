#include "console/console.hpp"

#include <atomic>
#include <cerrno>

#include "base/errors.hpp"
#include "base/math.hpp"
#include "base/stopwatch.hpp"
#include "base/text.hpp"
#include "io/file.hpp"
#include "machine/terminal.hpp"

namespace sievekit::cli {
namespace {

using namespace detail;

using platform::Signal;

std::atomic<bool> progress_shown = false;
std::atomic<bool> defers_interrupts = false;
std::atomic<Signal> noted_signal{};
bool printed = false;
bool progress_in_lines = false;

// There is nowhere to report that standard error has failed.
void write_error(std::string_view text) { platform::write_some(kStandardError, text); }

void clear_and_end(Signal signal) {
  clear_progress();
  platform::end_by_signal(signal);
}

void on_signal(Signal signal) {
  const bool can_wait = defers_interrupts && signal != Signal::closed_pipe;
  if (!can_wait || noted_signal.exchange(signal) != Signal{}) clear_and_end(signal);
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
  const u64 known_columns = platform::terminal_columns();
  const u64 columns = known_columns != 0 ? known_columns : 80;
  const u64 width = std::min<u64>(saturating_sub(columns, bytes_written() >= kMiB ? 72 : 56), 30);
  const u64 filled = saturating_cast(share_of(progress) * real(width));
  const std::string bar = width == 0 ? "" : formatted("[{:#<{}}{:.<{}}] ", "", filled, "", width - filled);
  return (bar + text).substr(0, columns - 1);
}

}  // namespace

void set_up_signals() { platform::handle_signals(on_signal); }

void defer_interrupts() { defers_interrupts = true; }

bool was_interrupted() { return noted_signal != Signal{}; }

void end_if_interrupted() {
  if (was_interrupted()) clear_and_end(noted_signal);
}

void clear_progress() {
  if (progress_shown.exchange(false)) platform::erase_terminal_line();
}

std::string duration_text(double seconds) {
  const u64 whole = saturating_cast(seconds + 1);
  if (whole < 100) return whole == 1 ? "1 second" : formatted("{} seconds", whole);
  if (whole < 6000) return formatted("{} minutes", ceil_div(whole, 60));
  if (whole < 200'000) return formatted("{} hours", ceil_div(whole, 3600));
  const double years = seconds / (365.25 * 86400);
  return years < 2 ? formatted("{} days", ceil_div(whole, 86400)) : formatted("{:.3g} years", years);
}

void print(std::string_view bytes) {
  static const bool on_terminal = platform::is_terminal(kStandardOutput);
  static const bool can_seek = platform::can_seek(kStandardOutput);
  if (on_terminal) clear_progress();
  if (!printed && bytes.size() > 64 * kKiB) platform::widen_pipe(kStandardOutput);
  printed = true;
  write_all(kStandardOutput, bytes, "standard output", !can_seek);
}

void close_output() {
  if (printed && !platform::close_file(platform::duplicate(kStandardOutput)))
    fail_system("write to", "standard output");
}

void tell(std::string_view line) {
  clear_progress();
  write_error(std::string(line) + "\n");
}

std::function<void(const Progress&)> progress_reporter(ProgressStyle style) {
  const bool on_terminal = !style.quiet && !style.in_lines && platform::is_terminal(kStandardError);
  const bool in_lines = !style.quiet && !on_terminal && (style.in_lines || progress_in_lines);
  return [=, watch = Stopwatch(), next_line = style.in_lines ? 1.0 : 5.0,
          shown = u64{0}](const Progress& progress) mutable {
    if (style.watch_output && platform::output_has_lost_its_reader()) clear_and_end(Signal::closed_pipe);
    const double seconds = watch.seconds();
    if (seconds < 1 || !(on_terminal || in_lines)) return;

    if (on_terminal) {
      // A job that waits on a pager or the keyboard must not draw over them.
      if (std::exchange(shown, progress.done) == progress.done) return;
      progress_shown = true;
      platform::erase_terminal_line();
      write_error(with_bar(progress, progress_text(progress, seconds, style.unit)));
    } else if (seconds >= next_line) {
      tell(progress_text(progress, seconds, style.unit));
      next_line = seconds + std::clamp(seconds / 4, 5.0, 60.0);  // a long job's log stays short
    }
  };
}

void show_progress_without_terminal() { progress_in_lines = true; }

}  // namespace sievekit::cli
