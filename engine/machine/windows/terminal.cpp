#include "machine/terminal.hpp"

#include <algorithm>
#include <atomic>
#include <new>

#include "machine/files.hpp"
#include "machine/windows/win32.hpp"

// The C library's own parser of the command line, which its headers do not declare.
// NOLINTNEXTLINE(bugprone-reserved-identifier,cert-*,readability-identifier-naming)
extern "C" int __wgetmainargs(int* count, wchar_t*** words, wchar_t*** environment, int expands_wildcards,
                              int* new_mode);

namespace sievekit::detail::inline machine_layer::platform {

namespace {

std::atomic<void (*)(Signal)> signal_handler = nullptr;

BOOL WINAPI pass_on_event(DWORD event) {
  if (event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT) return FALSE;
  signal_handler.load()(Signal::interrupt);
  return TRUE;
}

}  // namespace

std::vector<std::string> program_arguments(int /*argc*/, const char* const* /*argv*/) {
  int count = 0;
  wchar_t** words = nullptr;
  wchar_t** environment = nullptr;
  int new_mode = 0;
  if (__wgetmainargs(&count, &words, &environment, /*expands_wildcards=*/0, &new_mode) != 0)
    throw std::bad_alloc();
  std::vector<std::string> arguments;
  for (int i = 1; i < count; ++i) arguments.push_back(to_utf8(words[i]));
  return arguments;
}

std::vector<std::string> paths_matching(const std::string& operand) {
  const std::string folder = operand.substr(0, operand.find_last_of("/\\:") + 1);
  const std::string pattern = operand.substr(folder.size());
  if (pattern.find_first_of("*?") == std::string::npos) return {operand};
  std::vector<std::string> paths;
  for (const std::string& name : names_matching(operand).value_or(std::vector<std::string>())) {
    // As in a shell. Otherwise part-* would find the manifest .part-1.txt.manifest, by its short name.
    if (!name.starts_with('.') || pattern.starts_with('.')) paths.push_back(folder + name);
  }
  std::ranges::sort(paths);
  return paths.empty() ? std::vector{operand} : paths;
}

// The C library would take NUL for a terminal too.
bool is_terminal(int descriptor) {
  DWORD mode = 0;
  return GetConsoleMode(handle_of(descriptor), &mode) != FALSE;
}

unsigned terminal_columns() {
  CONSOLE_SCREEN_BUFFER_INFO screen{};
  if (GetConsoleScreenBufferInfo(handle_of(kStandardError), &screen) == FALSE) return 0;
  return static_cast<unsigned>(screen.srWindow.Right - screen.srWindow.Left + 1);
}

// Not every console knows escape codes.
void erase_terminal_line() {
  HANDLE console = handle_of(kStandardError);
  CONSOLE_SCREEN_BUFFER_INFO screen{};
  if (GetConsoleScreenBufferInfo(console, &screen) == FALSE) return;
  const COORD line_start{0, screen.dwCursorPosition.Y};
  DWORD erased = 0;
  FillConsoleOutputCharacterW(console, L' ', static_cast<DWORD>(screen.dwSize.X), line_start, &erased);
  SetConsoleCursorPosition(console, line_start);
}

bool output_has_lost_its_reader() { return false; }

void handle_signals(void (*handler)(Signal)) {
  signal_handler = handler;
  SetConsoleCtrlHandler(pass_on_event, TRUE);
}

void report_closed_pipe() {
  if (const auto handler = signal_handler.load()) handler(Signal::closed_pipe);
}

void end_by_signal(Signal signal) { TerminateProcess(GetCurrentProcess(), 128 + static_cast<UINT>(signal)); }

}  // namespace sievekit::detail::inline machine_layer::platform
