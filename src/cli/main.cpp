#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <iostream>
#include <string_view>

#include "cli/cli.h"
#include "cli/commands.h"
#include "text/thread.h"

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#include <windows.h>
#else
#include <unistd.h>
#endif

namespace {

// NOLINTBEGIN(concurrency-mt-unsafe): no other thread has started
bool wants_colour() {
  const char* no_colour = std::getenv("NO_COLOR");
  const char* terminal = std::getenv("TERM");
  if (no_colour != nullptr && *no_colour != '\0') return false;
#ifdef _WIN32
  const HANDLE console = GetStdHandle(STD_OUTPUT_HANDLE);
  if (DWORD mode = 0;
      !GetConsoleMode(console, &mode) || !SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING))
    return false;
#endif
  return isatty(1) != 0 && (terminal == nullptr || std::string_view(terminal) != "dumb");
}
// NOLINTEND(concurrency-mt-unsafe)

[[noreturn]] void leave(int status) {
  if (!std::cout.flush() && errno != EPIPE) {
    std::cerr << "prunelint: error: standard output cannot be written\n";
    status = prunelint::kExitTrouble;
  }
  std::_Exit(status);
}

}  // namespace

int main(int argc, char** argv) {
#ifdef SIGPIPE
  // A reader such as `head` may stop early. The exit status should still tell the findings.
  static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
#endif
#ifdef _WIN32
  // The language server counts bytes, and fixed text keeps its line ends.
  for (const int stream : {0, 1}) _setmode(stream, _O_BINARY);
  SetConsoleOutputCP(CP_UTF8);
#endif
  std::ios::sync_with_stdio(false);
  prunelint::call_with_full_stack([argc, argv] {
    const std::vector<std::string> arguments(argv + 1, argv + argc);
    leave(prunelint::run_cli(arguments,
                             {std::cin, std::cout, std::cerr, wants_colour(), isatty(2) != 0, leave}));
  });
}
