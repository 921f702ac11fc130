// The workers' side of parallel_for, and what the host needs to run them.

#pragma once

#include <atomic>
#include <cstdint>
#include <exception>

namespace tensorlane::kernels {

// One worker's place in the pool.
struct Member {
  Member();

  std::atomic<bool> is_dismissed = false;
  bool is_visiting = false;  // Only its own thread touches this.
  uint32_t generation;       // A failure ends a generation, and all its members with it.
};

// Lets up to `count` - 1 threads that are in serve() join later calls. Not to be called while an op runs.
void set_thread_count(int count);

// The life of a worker: takes part in each parallel_for and sleeps between them. It returns true when it is
// dismissed, and false when the caller has more parts of the program than the worker's `parts`.
bool serve(Member& member, int parts = 0);
void dismiss(Member& member);

// In wasm, each thread must instantiate a family's code for itself. From now on a task may need so many of
// them. Not to be called while an op runs.
void set_part_count(int parts);

// For a worker that left serve() by a trap. It must not serve again.
void report_trap(Member& member);

// With a clock, a caller gives up on a worker that never finishes. Without one it waits for ever.
void set_clock(double (*milliseconds)());

// A worker trapped or died in a task, so a part of the task's output is missing. The thread count is then 1,
// and no present member serves again.
struct LostWork : std::exception {};

// For tests: the workers that are asleep, and the chunks that workers have ever run.
int sleeping_workers();
uint32_t shared_chunks();

}  // namespace tensorlane::kernels
