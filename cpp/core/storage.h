#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include "core/allocator.h"

namespace tensorlane {

// A run of bytes: either owned, and shared by its copies, or borrowed from the caller.
class Storage {
 public:
  static constexpr size_t kAlignment = 64;  // A cache line.

  Storage() = default;

  // The bytes are not initialised.
  static Storage allocate(int64_t bytes, Allocator& allocator = default_allocator());

  static Storage zeroed(int64_t bytes);

  // The caller keeps the bytes alive for as long as any copy is in use.
  static Storage borrow(void* data, size_t bytes) { return {static_cast<std::byte*>(data), bytes, false}; }

  Storage(const Storage& other) : data_(other.data_), size_(other.size_), owned_(other.owned_) {
    if (owned_) retain();
  }
  Storage(Storage&& other) noexcept
      : data_(other.data_), size_(other.size_), owned_(std::exchange(other.owned_, false)) {}
  Storage& operator=(Storage other) noexcept {
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
    std::swap(owned_, other.owned_);
    return *this;
  }
  ~Storage() {
    if (owned_) release(data_);
  }

  std::byte* data() const { return data_; }
  size_t size() const { return size_; }
  bool is_owned() const { return owned_; }
  bool is_sole_owner() const;

  template <class T>
  T* as() const {
    return reinterpret_cast<T*>(data_);
  }

  // Hands this copy's share of owned bytes to a keeper outside C++, who ends it with release().
  std::byte* detach() && {
    owned_ = false;
    return data_;
  }
  static void release(std::byte* data) noexcept;

  // The bytes of all owned storage that is alive.
  static size_t live_bytes();

 private:
  Storage(std::byte* data, size_t size, bool owned) : data_(data), size_(size), owned_(owned) {}
  void retain() const;

  std::byte* data_ = nullptr;
  size_t size_ = 0;
  bool owned_ = false;
};

}  // namespace tensorlane
