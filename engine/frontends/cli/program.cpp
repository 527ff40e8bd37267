// From arguments to an exit status: 0 done, 1 failed while running, 2 wrong usage.
#include "cli/call.hpp"
#include "cli/console.hpp"
#include "cli/parser.hpp"

namespace sievekit::cli {
namespace {

void run(Arguments arguments) {
  if (arguments.command == nullptr) return;
  const detail::Stopwatch watch;
  const Command& command = *arguments.command;
  Call call(std::move(arguments));
  command.run(call);
  clear_progress();
  if (call.has("--time")) tell("time: " + std::to_string(watch.seconds()) + " s");
}

}  // namespace

int run_program(const Command& program, std::span<const Command> commands, int argc, const char* const* argv) {
  const std::string prefix = std::string(program.name) + ": ";
  try {
    set_up_signals();
    run(parse(program, commands, argc, argv));
    close_output();
    return 0;
  } catch (const Error& error) {
    tell(prefix + error.what());
    return error.kind() == ErrorKind::invalid_argument ? 2 : 1;
  } catch (const std::bad_alloc&) {
    tell(prefix + "out of memory; try fewer threads, or a cap with --memory");
  } catch (const std::exception& error) {
    tell(prefix + error.what());
  }
  return 1;
}

}  // namespace sievekit::cli
