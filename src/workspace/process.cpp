#include "workspace/process.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <functional>
#include <memory>
#include <system_error>

#ifdef _WIN32
#include <io.h>
#include <windows.h>

#include <cstdlib>
#else
#include <spawn.h>
#include <sys/wait.h>

extern char** environ;  // NOLINT(readability-redundant-declaration): macOS declares it in no header.
#endif

namespace prunelint {
namespace {

struct CloseScratch {
  void operator()(std::FILE* file) const { static_cast<void>(std::fclose(file)); }
};
using Scratch = std::unique_ptr<std::FILE, CloseScratch>;

std::string contents_of(std::FILE* file) {
  std::string bytes;
  std::array<char, size_t{64} << 10> buffer{};
  if (std::fseek(file, 0, SEEK_SET) != 0) return bytes;
  while (std::feof(file) == 0 && std::ferror(file) == 0)
    bytes.append(buffer.data(), std::fread(buffer.data(), 1, buffer.size(), file));
  return bytes;
}

using Streams = std::array<Scratch, 3>;

#ifdef _WIN32
// Backslashes are doubled only before a quote.
std::string quoted_argument(std::string_view argument) {
  std::string text = "\"";
  size_t backslashes = 0;
  for (const char c : argument) {
    if (c == '"') text.append(backslashes + 1, '\\');
    backslashes = c == '\\' ? backslashes + 1 : 0;
    text += c;
  }
  return text.append(backslashes, '\\') + "\" ";
}

bool succeeds(std::vector<std::string>& arguments, const Streams& streams) {
  std::string line;
  for (const std::string& argument : arguments) line += quoted_argument(argument);
  const auto handle_of = [&streams](size_t number) {
    const auto handle = reinterpret_cast<HANDLE>(_get_osfhandle(_fileno(streams[number].get())));
    SetHandleInformation(handle, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    return handle;
  };
  STARTUPINFOA start{.cb = sizeof start,
                     .dwFlags = STARTF_USESTDHANDLES,
                     .hStdInput = handle_of(0),
                     .hStdOutput = handle_of(1),
                     .hStdError = handle_of(2)};
  // Windows would look in the working folder first, where the checked project could have put a program.
  const char* folders = std::getenv("PATH");
  std::array<char, 4096> program{};
  PROCESS_INFORMATION process{};
  if (!SearchPathA(folders != nullptr ? folders : ";", arguments[0].c_str(), ".exe", program.size(),
                   program.data(), nullptr) ||
      !CreateProcessA(program.data(), line.data(), nullptr, nullptr, TRUE, 0, nullptr, nullptr, &start,
                      &process))
    throw std::system_error(static_cast<int>(GetLastError()), std::system_category());
  DWORD status = 1;
  WaitForSingleObject(process.hProcess, INFINITE);
  GetExitCodeProcess(process.hProcess, &status);
  CloseHandle(process.hThread);
  CloseHandle(process.hProcess);
  return status == 0;
}
#else
bool succeeds(std::vector<std::string>& arguments, const Streams& streams) {
  std::vector<char*> pointers(arguments.size() + 1);
  std::ranges::transform(arguments, pointers.begin(), [](std::string& each) { return each.data(); });
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  int number = 0;
  for (const Scratch& stream : streams)
    posix_spawn_file_actions_adddup2(&actions, fileno(stream.get()), number++);
  pid_t process = 0;
  const int error = posix_spawnp(&process, pointers[0], &actions, nullptr, pointers.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::system_error(error, std::generic_category());
  int status = -1;
  while (waitpid(process, &status, 0) < 0 && errno == EINTR) {
  }
  return status == 0;
}
#endif

}  // namespace

// Nameless files stand in for pipes, which could fill up and block both sides.
ProcessResult run_process(std::vector<std::string> arguments, std::string_view input) {
  const Streams streams = {Scratch(std::tmpfile()), Scratch(std::tmpfile()), Scratch(std::tmpfile())};
  if (std::ranges::any_of(streams, std::logical_not()) ||
      (!input.empty() && std::fwrite(input.data(), input.size(), 1, streams[0].get()) != 1) ||
      std::fseek(streams[0].get(), 0, SEEK_SET) != 0)
    throw std::system_error(errno, std::generic_category(), "no temporary file can be written");
  const bool is_ok = succeeds(arguments, streams);
  return {is_ok, contents_of(streams[1].get()), contents_of(streams[2].get())};
}

}  // namespace prunelint
