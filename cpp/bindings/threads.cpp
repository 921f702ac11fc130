// What JavaScript needs to run workers of the thread pool.

#include <emscripten/bind.h>
#include <emscripten/em_macros.h>

#include <new>

#include "kernels/threads/parallel.h"

namespace tensorlane::bindings {
namespace {

// All that a worker owns. Its stack grows down from the flag, so one address serves for both. Nothing guards
// its end. The largest frames, those of the drivers that keep blocks on the stack, take about a fifth of it.
struct Seat {
  // As large as the caller's, on which every task also runs.
  alignas(16) std::byte stack[1 << 20];
  std::atomic<int32_t> dismissed = 0;
};

Seat* seat_at(uint32_t address) { return reinterpret_cast<Seat*>(address - offsetof(Seat, dismissed)); }

// Returns 0 if there is no room.
uint32_t create_seat() {
  Seat* seat = new (std::nothrow) Seat;
  return seat == nullptr ? 0 : reinterpret_cast<uintptr_t>(&seat->dismissed);
}

}  // namespace

// A plain export, since a worker has the module but none of embind's JavaScript.
extern "C" EMSCRIPTEN_KEEPALIVE bool serve_as_worker(uint32_t seat, int parts) {
  return kernels::serve(seat_at(seat)->dismissed, parts);
}

// Tests reach these through the instance.
extern "C" EMSCRIPTEN_KEEPALIVE int sleeping_workers() { return kernels::sleeping_workers(); }
extern "C" EMSCRIPTEN_KEEPALIVE uint32_t shared_chunks() { return kernels::shared_chunks(); }

EMSCRIPTEN_BINDINGS(threads) {
  using emscripten::function;
  function("createSeat", create_seat);
  function("dismissWorker", +[](uint32_t seat) { kernels::dismiss(seat_at(seat)->dismissed); });
  function("destroySeat", +[](uint32_t seat) { delete seat_at(seat); });
  function("setPartCount", +[](uint32_t count) { kernels::set_part_count(static_cast<int>(count)); });
  function("setThreadCount", +[](uint32_t count) { kernels::set_thread_count(static_cast<int>(count)); });
}

}  // namespace tensorlane::bindings
