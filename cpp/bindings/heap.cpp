// What the JavaScript runtime needs to own the heap. These take and give integers, and use no tape.

#include <emscripten/val.h>

#include <cstdlib>
#include <cstring>

#include "bindings/call.h"
#include "core/error.h"

namespace tensorlane::bindings {
namespace {

std::byte* pointer(uint32_t address) { return reinterpret_cast<std::byte*>(address); }

// Once the engine has refused dlmalloc any growth, it asks only for whole blocks, and no longer counts the
// free space at its end towards them. That could leave half of the heap out of reach.
class HeapAllocator final : public Allocator {
 public:
  double limit = 0;

  void* allocate(size_t bytes) override {
    if (static_cast<double>(bytes) >= limit) return nullptr;
    if (void* block = std::malloc(bytes)) return block;
    join_free_space(bytes);
    return std::malloc(bytes);
  }
  void deallocate(void* block, size_t /*bytes*/) noexcept override { std::free(block); }

 private:
  // Takes what is left in ever smaller pieces, which merge when they are freed.
  static void join_free_space(size_t wanted) {
    constexpr size_t kSmallestPiece = 1 << 16;
    void* pieces = nullptr;
    for (size_t size = wanted / 2; size >= kSmallestPiece; size /= 2) {
      while (void* piece = std::malloc(size)) *static_cast<void**>(piece) = std::exchange(pieces, piece);
    }
    while (pieces != nullptr) std::free(std::exchange(pieces, *static_cast<void**>(pieces)));
  }
};

constinit HeapAllocator heap_allocator;

void start_heap(double limit) {
  heap_allocator.limit = limit;
  set_default_allocator(heap_allocator);
}

// Returns 0 if there is no room.
uint32_t allocate_block(double bytes) {
  try {
    return reinterpret_cast<uintptr_t>(Storage::allocate(static_cast<int64_t>(bytes)).detach());
  } catch (const std::exception&) {
    return 0;
  }
}

template <class T>
emscripten::val view_of(uint32_t address, uint32_t bytes) {
  return emscripten::val(
      emscripten::typed_memory_view(bytes / sizeof(T), reinterpret_cast<T*>(pointer(address))));
}

emscripten::val heap_view(uint32_t dtype, uint32_t address, uint32_t bytes) {
  switch (traits_of(static_cast<DType>(dtype)).carrier) {
    case DType::Int8:
      return view_of<int8_t>(address, bytes);
    case DType::Int16:
      return view_of<int16_t>(address, bytes);
    case DType::Int32:
      return view_of<int32_t>(address, bytes);
    case DType::Int64:
      return view_of<int64_t>(address, bytes);
    case DType::UInt16:
      return view_of<uint16_t>(address, bytes);
    case DType::UInt32:
      return view_of<uint32_t>(address, bytes);
    case DType::UInt64:
      return view_of<uint64_t>(address, bytes);
    case DType::Float32:
      return view_of<float>(address, bytes);
    case DType::Float64:
      return view_of<double>(address, bytes);
    default:
      return view_of<uint8_t>(address, bytes);
  }
}

}  // namespace

EMSCRIPTEN_BINDINGS(heap) {
  using emscripten::function;
  function("heapStart", start_heap);
  function("heapAllocate", allocate_block);
  function("heapRelease", +[](uint32_t address) { Storage::release(pointer(address)); });
  function(
      "heapMove",
      +[](uint32_t to, uint32_t from, uint32_t bytes) { std::memmove(pointer(to), pointer(from), bytes); });
  function("heapView", heap_view);
  function("heapUsedBytes", +[] { return static_cast<double>(Storage::live_bytes()); });
  function("resizeTape", resize_tape);
  function("lastErrorCode", +[] { return static_cast<uint32_t>(last_error_code()); });
  function(
      "lastErrorText",
      +[] { return static_cast<uint32_t>(reinterpret_cast<uintptr_t>(last_error_text().data())); });
  function("lastErrorLength", +[] { return static_cast<uint32_t>(last_error_text().size()); });
}

}  // namespace tensorlane::bindings
