#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

namespace prunelint {

// Bump allocation for the nodes of one statement. Destructors never run.
class Arena {
 public:
  template <typename T, typename... Arguments>
  T* make(Arguments&&... arguments) {
    return new (allocate(sizeof(T))) T(std::forward<Arguments>(arguments)...);
  }

  template <typename T>
  std::span<T> array(size_t count) {
    if (count == 0) return {};
    T* items = static_cast<T*>(allocate(sizeof(T[1]) * count));
    std::uninitialized_value_construct_n(items, count);
    return {items, count};
  }

  template <typename T>
  std::span<const T> copy(std::span<const T> items) {
    const std::span<T> result = array<T>(items.size());
    std::copy(items.begin(), items.end(), result.begin());
    return result;
  }

  template <typename T>
  std::span<const T> copy(const std::vector<T>& items) {
    return copy(std::span<const T>(items));
  }

  std::string_view keep(std::string_view text) {
    const std::span<const char> kept = copy(std::span(text));
    return {kept.data(), kept.size()};
  }

  // Forgets every node, and keeps a little memory for the next statement.
  void reset();

 private:
  struct Block {
    std::unique_ptr<std::byte[]> bytes;
    size_t size;
  };

  void* allocate(size_t size) {
    size = (size + alignof(void*) - 1) & ~(alignof(void*) - 1);
    if (size > room_) grow(size);
    room_ -= size;
    return std::exchange(next_, next_ + size);
  }

  void grow(size_t size);

  std::vector<Block> blocks_;
  size_t blocks_used_ = 0;
  std::byte* next_ = nullptr;
  size_t room_ = 0;
};

}  // namespace prunelint
