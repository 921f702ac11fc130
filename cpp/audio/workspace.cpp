#include "audio/workspace.h"

namespace tensorlane::audio {

std::byte* Workspace::bytes(int64_t count) { return blocks_.emplace_back(Storage::allocate(count)).data(); }

ThreadScratch Workspace::for_each_thread(int64_t bytes_each, int threads) {
  const int64_t whole_lines = (bytes_each | int64_t{Storage::kAlignment - 1}) + 1;
  return {bytes(whole_lines * threads), static_cast<size_t>(whole_lines)};
}

}  // namespace tensorlane::audio
