#pragma once

#include <cstdint>
#include <vector>

#include "core/storage.h"
#include "kernels/threads/parallel.h"

namespace tensorlane::audio {

// A block for each thread.
struct ThreadScratch {
  std::byte* data;
  size_t bytes_each;

  std::byte* of(int thread) const { return data + static_cast<size_t>(thread) * bytes_each; }
};

// The tables and scratch of one call, which are plain data and are all freed together.
class Workspace {
 public:
  // Not initialised.
  std::byte* bytes(int64_t count);

  template <class T>
  T* array(int64_t count) {
    return reinterpret_cast<T*>(bytes(count * static_cast<int64_t>(sizeof(T))));
  }

  ThreadScratch for_each_thread(int64_t bytes_each, int threads = kernels::thread_count());

 private:
  std::vector<Storage> blocks_;
};

}  // namespace tensorlane::audio
