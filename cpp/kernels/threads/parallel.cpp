// The thread pool. The caller publishes one job and works on it itself; workers join while it is open, and
// all claim chunks from one counter. The caller waits only for workers that have joined, so one that is
// asleep, slow to start or gone delays nothing. It spins rather than blocks, which a page's main thread may
// not do. If a worker that has joined fails, the caller ends the pool and throws.

#include "kernels/threads/parallel.h"

#include <algorithm>
#include <utility>

#include "kernels/threads/pool.h"

#ifndef __wasm__
#include <thread>
#endif

namespace tensorlane::kernels {
namespace {

constexpr int64_t kChunksPerThread = 8;

// Calls tend to come in bursts, so a worker looks this often (tens of microseconds) before it sleeps.
constexpr int kLooksBeforeSleep = 1 << 16;

constinit std::atomic<uint32_t> chunks_of_workers = 0;

struct Job {
  RangeTask task;
  const void* context;
  int64_t count;
  int64_t chunk;
  int threads;
  std::atomic<int64_t> next_item = 0;
  std::atomic<int> next_thread = 1;

  void work(int thread) {
    for (int64_t begin = next_item.fetch_add(chunk); begin < count; begin = next_item.fetch_add(chunk)) {
      task(context, begin, std::min(begin + chunk, count), thread);
      if (thread != 0) chunks_of_workers.fetch_add(1, std::memory_order_relaxed);
    }
  }
};

constinit std::atomic<int> allowed_threads = 1;
constinit std::atomic<int> part_count = 0;
constinit std::atomic<Job*> open_job = nullptr;
constinit std::atomic<bool> busy = false;
constinit std::atomic<bool> has_trapped = false;
constinit double (*read_clock)() = nullptr;
constinit std::atomic<int> sleepers = 0;    // Workers that need a notification to see the signal.
constinit std::atomic<int32_t> signal = 0;  // Changes whenever workers should look up.

// The low half counts the workers that may be holding a pointer to the job, and the high half is the
// generation. In one word, so that a worker which was given up cannot change the count again.
constinit std::atomic<uint32_t> visitors = 0;
constexpr uint32_t kCountMask = 0xffff;

uint32_t generation() { return visitors & ~kCountMask; }

// Returns false for a member of an earlier generation.
bool count_visitor(const Member& member, int change) {
  for (uint32_t seen = visitors; (seen & ~kCountMask) == member.generation;) {
    if (visitors.compare_exchange_weak(seen, seen + change)) return true;
  }
  return false;
}

#ifdef __wasm__
int32_t* signal_address() { return reinterpret_cast<int32_t*>(&signal); }
void sleep_while(int32_t seen) { __builtin_wasm_memory_atomic_wait32(signal_address(), seen, -1); }
void wake_sleepers() { __builtin_wasm_memory_atomic_notify(signal_address(), UINT32_MAX); }
void relax() {}
#else
void sleep_while(int32_t seen) { signal.wait(seen); }
void wake_sleepers() { signal.notify_all(); }
void relax() { std::this_thread::yield(); }
#endif

void raise_signal() {
  signal.fetch_add(1);
  if (sleepers > 0) wake_sleepers();
}

void await_signal(int32_t seen) {
  for (int look = 0; look < kLooksBeforeSleep; ++look) {
    if (signal != seen) return;
  }
  ++sleepers;
  sleep_while(seen);
  --sleepers;
}

void visit_job(Member& member, int parts) {
  // Announced before the pointer is read: a caller that has closed its job and sees no visitor can drop it.
  if (open_job == nullptr || !count_visitor(member, 1)) return;
  member.is_visiting = true;
  if (Job* job = open_job; job != nullptr && parts == part_count) {
    const int thread = job->next_thread++;
    if (thread < job->threads) job->work(thread);
  }
  member.is_visiting = false;
  count_visitor(member, -1);
}

double now() { return read_clock == nullptr ? 0 : read_clock(); }

// Returns false if a visitor never leaves. Each has at most one chunk left, which is less than the caller
// did since `started`, so one that takes this long is dead. Time in which the caller did not run either, as
// on a machine that slept, hardly counts.
bool await_visitors(double started) {
  constexpr double kPatienceMs = 10'000;
  constexpr double kSlowestWorker = 8;
  constexpr double kLongestStepMs = 100;
  constexpr int kLooksPerStep = 1 << 12;

  double time = now();
  for (double left = kPatienceMs + kSlowestWorker * (time - started); left > 0;) {
    for (int look = 0; look < kLooksPerStep; ++look) {
      if ((visitors & kCountMask) == 0) return true;
      relax();
    }
    const double before = std::exchange(time, now());
    left -= std::min(time - before, kLongestStepMs);
  }
  return false;
}

void end_generation() {
  visitors = generation() + kCountMask + 1;
  has_trapped = false;
  allowed_threads = 1;
  raise_signal();
}

}  // namespace

Member::Member() : generation(kernels::generation()) {}

int thread_count() { return allowed_threads; }

void set_thread_count(int count) { allowed_threads = std::max(count, 1); }

bool serve(Member& member, int parts) {
  for (int32_t seen = signal; !member.is_dismissed && member.generation == generation(); seen = signal) {
    if (parts != part_count) return false;
    visit_job(member, parts);
    await_signal(seen);
  }
  return true;
}

void set_part_count(int parts) {
  part_count = parts;
  raise_signal();
}

int sleeping_workers() { return sleepers; }

uint32_t shared_chunks() { return chunks_of_workers; }

void report_trap(Member& member) {
  if (!member.is_visiting || member.generation != generation()) return;
  member.is_visiting = false;
  has_trapped = true;
  count_visitor(member, -1);
}

void set_clock(double (*milliseconds)()) { read_clock = milliseconds; }

void dismiss(Member& member) {
  member.is_dismissed = true;
  raise_signal();
}

void run_in_parallel(int64_t count, int64_t grain, RangeTask task, const void* context) {
  if (count <= 0) return;
  const int threads = allowed_threads;
  // A nested call, or one from another application thread, runs alone.
  if (threads == 1 || count < 2 * grain || busy.exchange(true)) {
    task(context, 0, count, 0);
    return;
  }
  const int64_t chunk = std::max({int64_t{1}, grain / 4, count / (threads * kChunksPerThread)});
  Job job{task, context, count, chunk, threads};
  open_job = &job;
  raise_signal();
  const double started = now();
  job.work(0);
  open_job = nullptr;
  const bool is_whole = await_visitors(started) && !has_trapped;
  if (!is_whole) end_generation();
  busy = false;
  if (!is_whole) throw LostWork();
}

}  // namespace tensorlane::kernels
