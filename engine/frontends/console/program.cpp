// From arguments to an exit status: 0 done, 1 failed while running, 2 wrong usage.
#include "base/errors.hpp"
#include "base/stopwatch.hpp"
#include "console/call.hpp"
#include "console/console.hpp"
#include "console/parser.hpp"
#include "machine/terminal.hpp"

namespace sievekit::cli {
namespace {

int run(Arguments arguments) {
  if (arguments.command == nullptr) return 0;
  const detail::Stopwatch watch;
  const Command& command = *arguments.command;
  Call call(std::move(arguments));
  command.run(call);
  clear_progress();
  if (call.has("--time")) tell(formatted("time: {:f} s", watch.seconds()));
  return call.status();
}

}  // namespace

int run_program(const Command& program, std::span<const Command> commands, int argc, const char* const* argv) {
  const auto complain = [&](std::string_view message) { tell(formatted("{}: {}", program.name, message)); };
  try {
    set_up_signals();

    const int status = run(parse(program, commands, detail::platform::program_arguments(argc, argv)));
    close_output();
    return status;
  } catch (const Error& error) {
    complain(detail::message_of(error, {"--force", "--resume"}));
    return exit_status(error);
  } catch (const std::bad_alloc&) {
    complain("out of memory; try fewer threads, or a cap with --memory");
  } catch (const std::exception& error) {
    complain(error.what());
  }
  return 1;
}

}  // namespace sievekit::cli
