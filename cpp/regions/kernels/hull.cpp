#include "regions/kernels/hull.h"

#include <algorithm>
#include <array>
#include <utility>

namespace tensorlane::kernels {
namespace {

using Point = std::array<double, 2>;

// From right to left. A natural merge sort, which is stable, and first turns around what runs the other way.
void sort_rows(int32_t* order, int32_t* spare, const Point* points, size_t count) {
  const auto comes_before = [=](int32_t a, int32_t b) {
    return points[a][0] != points[b][0] ? points[a][0] > points[b][0] : points[a][1] > points[b][1];
  };
  for (size_t begin = 0, end = 0; begin < count; begin = end) {
    for (++end; end < count && comes_before(static_cast<int32_t>(end), static_cast<int32_t>(end - 1));) ++end;
#pragma GCC unroll 1
    for (size_t i = begin; i < end; ++i) order[i] = static_cast<int32_t>(begin + end - 1 - i);
  }
  int32_t* from = order;
  for (size_t merges = 2; merges > 1; std::swap(from, spare)) {
    merges = 0;
    for (int32_t* begin = from; begin < from + count; ++merges) {
      int32_t* middle = std::is_sorted_until(begin, from + count, comes_before);
      int32_t* end = std::is_sorted_until(middle, from + count, comes_before);
      std::merge(begin, middle, middle, end, spare + (begin - from), comes_before);
      begin = end;
    }
  }
  if (from != order) std::copy_n(from, count, order);
}

}  // namespace

// Andrew's monotone chain.
size_t find_hull(int32_t* rows, const double* points, size_t count, int32_t* scratch) {
  const auto* all = reinterpret_cast<const Point*>(points);
  int32_t* order = scratch;
  sort_rows(order, rows, all, count);
  count = std::unique(order, order + count, [=](int32_t a, int32_t b) { return all[a] == all[b]; }) - order;
  if (count < 3) return std::copy_n(order, count, rows) - rows;

  size_t size = 0;
  for (int half = 0; half < 2; ++half, --size) {
    const size_t start = size;
    for (size_t i = 0; i < count; ++i) {
      const int32_t row = order[half == 0 ? i : count - 1 - i];
      for (; size >= start + 2; --size) {
        const auto [a, b, c] = std::array{all[rows[size - 2]], all[rows[size - 1]], all[row]};
        if ((b[0] - a[0]) * (c[1] - b[1]) > (b[1] - a[1]) * (c[0] - b[0])) break;
      }
      rows[size++] = row;
    }
  }
  return size;
}

}  // namespace tensorlane::kernels
