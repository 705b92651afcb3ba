// Inputs on which the fuzzer once failed. They are in tests/fuzz/finds.
#include <doctest/doctest.h>

#include <cstdint>
#include <filesystem>
#include <vector>

#include "support/sandbox.h"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size);

namespace prunelint::testing {
namespace {

TEST_CASE("no find of the fuzzer fails again") {
  size_t finds = 0;
  for (const auto& entry : std::filesystem::directory_iterator(PRUNELINT_ROOT "/tests/fuzz/finds")) {
    INFO(entry.path().filename());
    const std::string text = read_file(entry.path());
    const std::vector<uint8_t> bytes(text.begin(), text.end());
    CHECK_NOTHROW(LLVMFuzzerTestOneInput(bytes.data(), bytes.size()));
    ++finds;
  }
  CHECK(finds > 0);
}

}  // namespace
}  // namespace prunelint::testing
