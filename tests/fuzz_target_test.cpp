// The fuzzer's target throws when one of its checks fails, so the corpus must pass through it.
#include <doctest/doctest.h>

#include <cstdint>
#include <filesystem>
#include <vector>

#include "support/sandbox.h"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size);

namespace prunelint::testing {
namespace {

TEST_CASE("the corpus passes the checks of the fuzzer") {
  size_t files = 0;
  for (const auto& entry : std::filesystem::directory_iterator(PRUNELINT_ROOT "/corpus/cases")) {
    INFO(entry.path().filename());
    const std::string text = read_file(entry.path());
    const std::vector<uint8_t> bytes(text.begin(), text.end());
    CHECK_NOTHROW(LLVMFuzzerTestOneInput(bytes.data(), bytes.size()));
    ++files;
  }
  CHECK(files > 0);
}

}  // namespace
}  // namespace prunelint::testing
