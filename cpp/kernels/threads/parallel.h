#pragma once

#include <atomic>
#include <cstdint>

namespace tensorlane::kernels {

// The most threads that can take part in a parallel_for, the caller included. Size scratch by it.
int thread_count();

using RangeTask = void (*)(const void* context, int64_t begin, int64_t end, int thread);
void run_in_parallel(int64_t count, int64_t grain, RangeTask task, const void* context);

// Calls task(begin, end, thread) on disjoint ranges that cover [0, count), and returns when all are done.
// `thread` is below thread_count() and picks the task's scratch. How the range is cut depends on the number
// of threads, so no result may depend on it. A task must not allocate, throw or use thread-local storage.
// If a worker fails in one, this throws LostWork (pool.h) once no other thread is in the task.
// `grain` is the fewest items that are worth handing to another thread: see grain_for().
template <class Task>
void parallel_for(int64_t count, int64_t grain, const Task& task) {
  const RangeTask call = [](const void* context, int64_t begin, int64_t end, int thread) {
    (*static_cast<const Task*>(context))(begin, end, thread);
  };
  run_in_parallel(count, grain, call, &task);
}

// The grain of items that each cost about `operations` vector instructions: some 50 microseconds of work,
// which is several times the cost of waking a worker.
constexpr int64_t grain_for(int64_t operations) {
  constexpr int64_t kOperationsPerGrain = 1 << 17;
  return kOperationsPerGrain / (operations + 1) + 1;
}

}  // namespace tensorlane::kernels
