#include "support/repository.h"

#include <doctest/doctest.h>

#include <cstdlib>

#include "support/sandbox.h"

namespace prunelint::testing {

void git(const std::string& arguments) {
  const std::string command =
      "git -c user.name=test -c user.email=test@example.com -c commit.gpgsign=false -c "
      "protocol.file.allow=always " +
      arguments + " > /dev/null 2>&1";
  // NOLINTNEXTLINE(bugprone-command-processor,concurrency-mt-unsafe): it runs git as a user would.
  REQUIRE(std::system(command.c_str()) == 0);
}

void change(const std::string& path, const std::string& from, const std::string& to) {
  std::string text = read_file(path);
  write_file(path, text.replace(text.find(from), from.size(), to));
}

void commit_all(const std::string& folder) {
  git("-C " + folder + " init -q -b main");
  git("-C " + folder + " add -A");
  git("-C " + folder + " commit -qm all");
}

}  // namespace prunelint::testing
