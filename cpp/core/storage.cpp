#include "core/storage.h"

#include <atomic>
#include <cstring>
#include <new>

#include "core/error.h"

namespace tensorlane {
namespace {

// Stands just before the data, so that a storage is one allocation and its address is its whole handle.
struct Header {
  std::atomic<size_t> shares;
  size_t bytes;
  void* block;
  Allocator* allocator;
};

constexpr size_t kOverhead = sizeof(Header) + Storage::kAlignment - alignof(void*);
constexpr uint64_t kMaxBytes = SIZE_MAX - (size_t{1} << 20);

constinit std::atomic<size_t> live_total = 0;

Header& header_of(std::byte* data) { return *reinterpret_cast<Header*>(data - sizeof(Header)); }

}  // namespace

Storage Storage::allocate(int64_t bytes, Allocator& allocator) {
  if (static_cast<uint64_t>(bytes) > kMaxBytes) {
    fail(ErrorCode::Limit, "{} bytes are more than the address space holds", bytes);
  }
  const auto size = static_cast<size_t>(bytes);
  auto* block = static_cast<std::byte*>(allocator.allocate(size + kOverhead));
  if (block == nullptr) fail(ErrorCode::OutOfMemory, "out of memory for {} bytes", bytes);
  std::byte* data = block + sizeof(Header);
  data += -reinterpret_cast<uintptr_t>(data) % kAlignment;
  new (data - sizeof(Header)) Header{1, size, block, &allocator};
  live_total.fetch_add(size, std::memory_order_relaxed);
  return {data, size, true};
}

Storage Storage::zeroed(int64_t bytes) {
  Storage storage = allocate(bytes);
  std::memset(storage.data(), 0, storage.size());
  return storage;
}

bool Storage::is_sole_owner() const { return owned_ && header_of(data_).shares == 1; }

void Storage::retain() const { header_of(data_).shares.fetch_add(1, std::memory_order_relaxed); }

void Storage::release(std::byte* data) noexcept {
  Header& header = header_of(data);
  // A sole owner has nobody to race with, and saves the locked instruction.
  if (header.shares.load(std::memory_order_acquire) > 1 && header.shares.fetch_sub(1) > 1) return;
  live_total.fetch_sub(header.bytes, std::memory_order_relaxed);
  header.allocator->deallocate(header.block, header.bytes + kOverhead);
}

size_t Storage::live_bytes() { return live_total.load(std::memory_order_relaxed); }

}  // namespace tensorlane
