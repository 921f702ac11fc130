// The tasks here use plain memory, so ThreadSanitizer reports any hand-over that the pool fails to order.

#include "kernels/threads/pool.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <list>
#include <numeric>
#include <thread>
#include <vector>

#include "kernels/threads/parallel.h"

namespace tensorlane::kernels {
namespace {

class Worker {
 public:
  Worker() : thread_([this] { serve(member_); }) {}
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker() {
    dismiss(member_);
    thread_.join();
  }

 private:
  Member member_;
  std::thread thread_;
};

// Every item is visited once, and a thread's scratch is its own.
void expect_exact_cover(int64_t count, int64_t grain) {
  std::vector<int> visits(count);
  std::vector<int64_t> items_by_thread(thread_count());
  parallel_for(count, grain, [&](int64_t begin, int64_t end, int thread) {
    for (int64_t i = begin; i < end; ++i) ++visits.at(i);
    items_by_thread.at(thread) += end - begin;
  });
  EXPECT_EQ(std::ranges::count(visits, 1), count);
  EXPECT_EQ(std::reduce(items_by_thread.begin(), items_by_thread.end()), count);
}

TEST(Pool, CoversEveryRangeOnAnyNumberOfThreads) {
  for (const int threads : {1, 2, 3, 8}) {
    const std::list<Worker> workers(threads - 1);
    set_thread_count(threads);
    for (int64_t count = 0; count < 3000; count = count * 5 / 4 + 1) {
      for (const int64_t grain : {1, 7, 1000}) expect_exact_cover(count, grain);
    }
  }
}

TEST(Pool, WakesASleepingWorkerToTakePart) {
  const Worker worker;
  set_thread_count(2);
  for (int round = 0; round < 3; ++round) {
    std::this_thread::sleep_for(std::chrono::milliseconds(30));
    // Neither item can end until the other has started, which takes two threads.
    std::atomic<int> started = 0;
    std::array<int, 2> thread_of{};
    parallel_for(2, 1, [&](int64_t begin, int64_t /*end*/, int thread) {
      thread_of.at(begin) = thread;
      for (++started; started < 2;) std::this_thread::yield();
    });
    EXPECT_NE(thread_of[0], thread_of[1]);
  }
}

struct Trap {};

// Two items that take two threads, of which the worker runs `on_worker`.
template <class Action>
void run_on_both_threads(const Action& on_worker) {
  set_thread_count(2);
  std::atomic<int> started = 0;
  parallel_for(2, 1, [&](int64_t /*begin*/, int64_t /*end*/, int thread) {
    for (++started; started < 2;) std::this_thread::yield();
    if (thread != 0) on_worker();
  });
}

void expect_working_pool() {
  EXPECT_EQ(thread_count(), 1);
  const Worker worker;
  int runs = 0;
  run_on_both_threads([&] { ++runs; });
  EXPECT_EQ(runs, 1);
}

TEST(Pool, ThrowsWhenAWorkerTraps) {
  Member member;
  std::thread worker([&] {
    try {
      serve(member);
    } catch (const Trap&) {
      report_trap(member);
    }
  });
  EXPECT_THROW(run_on_both_threads([] { throw Trap(); }), LostWork);
  worker.join();
  expect_working_pool();
}

std::atomic<int> looks_at_clock = 0;
std::atomic<bool> has_died = false;

TEST(Pool, GivesUpOnAWorkerThatDiedButNotAfterOneLongPause) {
  // After the call's first two looks, and the death, each is an hour later than the last.
  set_clock([] {
    const int look = ++looks_at_clock;
    return has_died && look > 2 ? look * 3.6e6 : 0;
  });
  Member member;
  std::thread worker([&] {
    try {
      serve(member);
    } catch (const Trap&) {
      has_died = true;
    }
  });
  EXPECT_THROW(run_on_both_threads([] { throw Trap(); }), LostWork);
  EXPECT_GT(looks_at_clock, 100);
  worker.join();
  set_clock(nullptr);

  // If it was not dead after all, it changes nothing.
  report_trap(member);
  EXPECT_TRUE(serve(member));
  expect_working_pool();
}

TEST(Pool, DoesNotWaitForWorkersThatAreMissing) {
  set_thread_count(4);
  expect_exact_cover(1000, 1);
}

TEST(Pool, KeepsSurplusWorkersOut) {
  const std::list<Worker> workers(5);
  set_thread_count(2);
  for (int round = 0; round < 200; ++round) expect_exact_cover(500, 1);
}

TEST(Pool, LetsWorkersComeAndGoDuringCalls) {
  set_thread_count(3);
  std::atomic<bool> done = false;
  std::thread manager([&] {
    for (int round = 0; round < 50; ++round) const std::list<Worker> workers(2);
    done = true;
  });
  while (!done) expect_exact_cover(300, 1);
  manager.join();
}

TEST(Pool, RunsNestedAndConcurrentCallsAlone) {
  const std::list<Worker> workers(2);
  set_thread_count(3);
  const auto nest = [] {
    for (int round = 0; round < 20; ++round) {
      parallel_for(8, 1,
                   [](int64_t /*begin*/, int64_t /*end*/, int /*thread*/) { expect_exact_cover(50, 1); });
    }
  };
  std::thread other(nest);
  nest();
  other.join();
}

}  // namespace
}  // namespace tensorlane::kernels
