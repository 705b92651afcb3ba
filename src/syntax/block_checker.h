#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "syntax/lowering.h"

namespace prunelint {

// Checks that procedural blocks nest, which the grammar cannot see one statement at a time.
class BlockChecker {
 public:
  // Throws Malformed.
  void check(const G::StepContext& step);

  // Text that was not parsed may have opened or closed a block, so later mismatches prove nothing.
  void lose_track() { sure_ = false; }

  // The keyword of a block that is still open at the end, and what should have closed it.
  std::optional<Malformed> take_unclosed();

 private:
  struct Block {
    size_t keyword;
    std::string_view where;
  };

  void open(size_t keyword, std::string_view where);
  void expect_open(std::initializer_list<size_t> keywords, std::string_view where) const;

  std::vector<Block> open_;
  bool sure_ = true;
};

}  // namespace prunelint
