#include <doctest/doctest.h>

#include "support/sandbox.h"

namespace prunelint::testing {
namespace {

std::vector<std::filesystem::path> manual_pages() {
  const std::filesystem::path root = PRUNELINT_ROOT;
  std::vector<std::filesystem::path> pages = {root / "README.md", root / "editors/README.md",
                                              root / "corpus/README.md"};
  for (const char* folder : {"docs", "rules"}) {
    for (const auto& entry : std::filesystem::recursive_directory_iterator(root / folder)) {
      if (entry.path().extension() == ".md") pages.push_back(entry.path());
    }
  }
  return pages;
}

TEST_CASE("each example in the manual shows what its command prints") {
  const Sandbox sandbox;
  std::filesystem::copy(PRUNELINT_ROOT "/corpus", "corpus", std::filesystem::copy_options::recursive);
  const std::string prompt = "```\n$ prunelint ";
  int examples = 0;
  for (const std::filesystem::path& page : manual_pages()) {
    const std::string text = read_file(page);
    for (size_t at = text.find(prompt); at != std::string::npos; at = text.find(prompt, at + 1), ++examples) {
      const size_t output = text.find('\n', at + prompt.size()) + 1;
      const std::string command = text.substr(at + prompt.size(), output - at - prompt.size() - 1);
      CHECK_MESSAGE(run(command).out == text.substr(output, text.find("```", output) - output), command);
    }
  }
  CHECK(examples >= 5);
}

TEST_CASE("each link in the manual leads to a file") {
  for (const std::filesystem::path& page : manual_pages()) {
    const std::string text = read_file(page);
    for (size_t at = text.find("]("); at != std::string::npos; at = text.find("](", at + 1)) {
      const std::string link = text.substr(at + 2, text.find_first_of("#)", at) - at - 2);
      CHECK_MESSAGE((link.starts_with("https://") || std::filesystem::exists(page.parent_path() / link)),
                    page, link);
    }
  }
}

}  // namespace
}  // namespace prunelint::testing
