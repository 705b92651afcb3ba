#pragma once

#include <map>
#include <mutex>
#include <optional>

namespace prunelint {

// A value that the first thread to need it works out.
template <typename T>
class Lazy {
 public:
  template <typename Make>
  const T& get(const Make& make) const {
    const std::scoped_lock lock(mutex_);
    if (!value_) value_.emplace(make());
    return *value_;
  }

  // Null if no thread has needed it yet.
  const T* peek() const {
    const std::scoped_lock lock(mutex_);
    return value_ ? &*value_ : nullptr;
  }

 private:
  mutable std::mutex mutex_;
  mutable std::optional<T> value_;
};

// One such value for each key.
template <typename Key, typename T>
class LazyMap {
 public:
  template <typename Make>
  const T& get(const Key& key, const Make& make) const {
    std::unique_lock lock(mutex_);
    const Lazy<T>& value = values_[key];
    lock.unlock();
    return value.get(make);
  }

 private:
  mutable std::mutex mutex_;
  mutable std::map<Key, Lazy<T>> values_;
};

}  // namespace prunelint
