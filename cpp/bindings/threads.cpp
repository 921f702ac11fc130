// What JavaScript needs to run workers of the thread pool.

#include <emscripten/bind.h>
#include <emscripten/emscripten.h>

#include <new>

#include "bindings/call.h"
#include "kernels/threads/pool.h"

namespace tensorlane::bindings {
namespace {

// All that a worker owns. Its stack grows down from the member, so one address serves for both.
struct Seat {
  // Nothing guards its end, but it is larger than the caller's, which traps, and on which every task also
  // runs.
  alignas(16) std::byte stack[1 << 20];
  kernels::Member member;
};

Seat* seat_at(uint32_t address) { return reinterpret_cast<Seat*>(address - offsetof(Seat, member)); }

// Returns 0 if there is no room.
uint32_t create_seat() {
  kernels::set_clock([] { return emscripten_get_now(); });
  Seat* seat = new (std::nothrow) Seat;
  return seat == nullptr ? 0 : reinterpret_cast<uintptr_t>(&seat->member);
}

}  // namespace

// Plain exports, since a worker has the module but none of embind's JavaScript.
extern "C" EMSCRIPTEN_KEEPALIVE bool serve_as_worker(uint32_t seat, int parts) {
  return kernels::serve(seat_at(seat)->member, parts);
}
extern "C" EMSCRIPTEN_KEEPALIVE void report_trap(uint32_t seat) {
  kernels::report_trap(seat_at(seat)->member);
}

// Tests reach these through the instance.
extern "C" EMSCRIPTEN_KEEPALIVE int sleeping_workers() { return kernels::sleeping_workers(); }
extern "C" EMSCRIPTEN_KEEPALIVE uint32_t shared_chunks() { return kernels::shared_chunks(); }

EMSCRIPTEN_BINDINGS(threads) {
  using emscripten::function;
  function("createSeat", create_seat);
  function("dismissWorker", +[](uint32_t seat) { kernels::dismiss(seat_at(seat)->member); });
  function("destroySeat", +[](uint32_t seat) { delete seat_at(seat); });
  function("takeLostWork", take_lost_work);
  function("setPartCount", +[](uint32_t count) { kernels::set_part_count(static_cast<int>(count)); });
  function("setThreadCount", +[](uint32_t count) { kernels::set_thread_count(static_cast<int>(count)); });
}

}  // namespace tensorlane::bindings
