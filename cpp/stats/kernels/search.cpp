#include "stats/kernels/search.h"

#include "kernels/simd/simd.h"
#include "kernels/threads/parallel.h"

namespace tensorlane::kernels {
namespace {

template <class Task>
TL_INLINE decltype(auto) with_type(DType dtype, const Task& task) {
  if (dtype == DType::Float32) return task(float{});
  if (dtype == DType::Float64) return task(double{});
  if (dtype == DType::Int32) return task(int32_t{});
  return dtype == DType::Int64 ? task(int64_t{}) : task(uint64_t{});
}

template <class T>
TL_INLINE bool is_nan(T value) {
  return value != value;  // NOLINT(misc-redundant-expression): only NaN differs from itself.
}

// Each step halves the range without a branch. It waits for a load, so several searches go side by side.
template <class T, bool PassesTies>
TL_INLINE void count_before(const T* sorted, size_t length, const T* values, size_t count, int32_t* found) {
  constexpr size_t kAtOnce = 4;
  const auto passes = [](T element, T value) { return PassesTies ? element <= value : element < value; };
  for (size_t first = 0; first < count; first += kAtOnce) {
    T own[kAtOnce];
    size_t at[kAtOnce] = {};
    for (size_t k = 0; k < kAtOnce; ++k) own[k] = values[std::min(first + k, count - 1)];
    for (size_t left = length; left > 0; left /= 2) {
      for (size_t k = 0; k < kAtOnce; ++k)
        at[k] += (left - left / 2) & (0 - static_cast<size_t>(passes(sorted[at[k] + left / 2], own[k])));
    }
    for (size_t k = 0; k < kAtOnce; ++k) found[std::min(first + k, count - 1)] = static_cast<int32_t>(at[k]);
  }
}

template <class T>
void search_in(const Sorted& all, Sought sought, const std::byte* bytes, size_t count, int32_t* found) {
  const auto* sorted = reinterpret_cast<const T*>(all.values);
  const auto* values = reinterpret_cast<const T*>(bytes);
  if (sought == Sought::Right) {
    count_before<T, true>(sorted, all.count, values, count, found);
  } else {
    count_before<T, false>(sorted, all.count, values, count, found);
  }
  if (sought == Sought::Member) {
#pragma GCC unroll 1
    for (size_t i = 0; i < count; ++i)
      found[i] = static_cast<size_t>(found[i]) < all.count && sorted[found[i]] == values[i] ? 1 : 0;
  } else if constexpr (std::is_floating_point_v<T>) {
    const T* end = sorted + all.count;
    if (sought == Sought::Left)
      end = std::partition_point(sorted, end, [](T value) { return !is_nan(value); });
#pragma GCC unroll 1
    for (size_t i = 0; i < count; ++i)
      found[i] = is_nan(values[i]) ? static_cast<int32_t>(end - sorted) : found[i];
  }
}

template <class T>
TL_SMALL size_t number_runs_in(const Sorted& all, const int32_t* order, int32_t* runs, int32_t* starts) {
  const auto* sorted = reinterpret_cast<const T*>(all.values);
  size_t count = 0;
  for (size_t i = 0; i < all.count; ++i) {
    starts[count] = static_cast<int32_t>(i);
    count += i == 0 || (sorted[i] != sorted[i - 1] && !is_nan(sorted[i - 1])) ? 1 : 0;
    runs[order[i]] = static_cast<int32_t>(count - 1);
  }
  return count;
}

}  // namespace

void search(const Sorted& sorted, Sought sought, const std::byte* values, size_t count, int32_t* found) {
  const auto kernel = with_type(sorted.dtype, []<class T>(T) { return &search_in<T>; });
  const int64_t grain = grain_for(4 * static_cast<int64_t>(std::bit_width(sorted.count)) + 4);
  parallel_for(static_cast<int64_t>(count), grain, [&](int64_t begin, int64_t end, int /*thread*/) {
    kernel(sorted, sought, values + begin * width_of(sorted.dtype), static_cast<size_t>(end - begin),
           found + begin);
  });
}

size_t number_runs(const Sorted& sorted, const int32_t* order, int32_t* runs, int32_t* starts) {
  return with_type(sorted.dtype, []<class T>(T) { return &number_runs_in<T>; })(sorted, order, runs, starts);
}

void interpolate(double* x, const int32_t* after, size_t count, const double* xs, const double* ys,
                 size_t points) {
#pragma GCC unroll 1
  for (size_t i = 0; i < count; ++i) {
    const auto right = static_cast<size_t>(after[i]);
    const size_t left = right > 0 ? right - 1 : 0;
    const double at = x[i];
    if (is_nan(at) && points > 1) continue;
    x[i] = ys[left];
    if (right == 0 || right == points || at == xs[left]) continue;
    const double slope = (ys[right] - ys[left]) / (xs[right] - xs[left]);
    x[i] = slope * (at - xs[left]) + ys[left];
    // An infinite point spoils one of the two forms, or both.
    if (is_nan(x[i])) x[i] = slope * (at - xs[right]) + ys[right];
    if (is_nan(x[i]) && ys[left] == ys[right]) x[i] = ys[left];
  }
}

}  // namespace tensorlane::kernels
