#include "kernels/reduce/scan.h"

#include <functional>

#include "kernels/simd/simd.h"

namespace tensorlane::kernels {
namespace {

using namespace simd;

template <class T, class Combine>
void accumulate(const LineBlock& block) {
  constexpr Combine kCombine;
  const auto [values, rows, columns, carries, is_first] = block;
  const size_t pitch = columns * sizeof(T);
  std::byte* const end = values + rows * pitch;
  const std::byte* before = is_first ? values : carries;
  std::byte* row = is_first ? values + pitch : values;
  if (columns < kGroup) {
    for (size_t at = 0; at < pitch; at += sizeof(T)) {
      T total = load<T>(before + at);
      for (std::byte* next = row; next != end; next += pitch)
        store(next + at, total = kCombine(total, load<T>(next + at)));
    }
  } else {
    for (; row != end; before = row, row += pitch) {
      size_t at = 0;
      for (; at + 16 <= pitch; at += 16)
        store(row + at, kCombine(load<Vec<T>>(before + at), load<Vec<T>>(row + at)));
      if (at < pitch) store(row + at, kCombine(load<T>(before + at), load<T>(row + at)));
    }
  }
  std::memcpy(carries, end - pitch, pitch);
}

template <class Combine>
LineTask running_task(DType result_dtype) {
  if (is_float(result_dtype)) return {accumulate<double, Combine>, DType::Float64, 1, 3};
  return {accumulate<uint64_t, Combine>, result_dtype, 1, 3};
}

}  // namespace

LineTask running_sum_task(DType result_dtype) { return running_task<std::plus<>>(result_dtype); }
LineTask running_product_task(DType result_dtype) { return running_task<std::multiplies<>>(result_dtype); }

}  // namespace tensorlane::kernels
