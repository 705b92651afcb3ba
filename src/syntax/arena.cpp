#include "syntax/arena.h"

#include <algorithm>

namespace prunelint {
namespace {

constexpr size_t kFirstBlockBytes = size_t{4} << 10;
constexpr size_t kDoublings = 8;
constexpr size_t kKeptBlocks = 12;

}  // namespace

void Arena::reset() {
  if (blocks_.size() > kKeptBlocks) blocks_.resize(kKeptBlocks);
  blocks_used_ = 0;
  room_ = 0;
}

void Arena::grow(size_t size) {
  if (blocks_used_ == blocks_.size()) blocks_.emplace_back();
  Block& block = blocks_[blocks_used_];
  if (block.size < size) {
    block.size = std::max(size, kFirstBlockBytes << std::min(blocks_used_, kDoublings));
    block.bytes = std::make_unique_for_overwrite<std::byte[]>(block.size);
  }
  ++blocks_used_;
  next_ = block.bytes.get();
  room_ = block.size;
}

}  // namespace prunelint
