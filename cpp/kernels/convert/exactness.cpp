#include "kernels/convert/exactness.h"

#include <algorithm>
#include <cmath>

#include "core/dims.h"
#include "kernels/convert/convert.h"
#include "kernels/simd/simd.h"

namespace tensorlane::kernels {
namespace {

template <class T>
TL_SMALL int64_t find_outside(const std::byte* elements, DType dtype, int64_t count, T low, T high) {
  const Converter convert(dtype, dtype_of<T>());
  std::array<T, 512> block;
  for (int64_t first = 0; first < count; first += block.size()) {
    const auto length = static_cast<size_t>(std::min<int64_t>(block.size(), count - first));
    convert(block.data(), elements + first * width_of(dtype), length);
    for (size_t i = 0; i < length; ++i) {
      bool fits = block[i] >= low && block[i] <= high;
      if constexpr (std::is_floating_point_v<T>) fits &= block[i] == std::trunc(block[i]);
      if (!fits) return first + static_cast<int64_t>(i);
    }
  }
  return -1;
}

}  // namespace

bool narrow_exactly(int32_t* to, const double* from, size_t count) {
  using namespace simd;
  I64 misfits{};
  const auto narrow_four = [&](F64 low, F64 high) {
    // The sum has a whole number in its lowest bits.
    constexpr double kShift = 0x1.8p52;
    const I32 wholes = shuffle<0, 2, 4, 6>(as<I32>(low + kShift), as<I32>(high + kShift));
    misfits |= as<I64>((widen_low<I32, F64>(wholes) != low) | (widen_high<I32, F64>(wholes) != high));
    return wholes;
  };
  size_t i = 0;
#pragma GCC unroll 1
  for (; i + 4 <= count; i += 4) store(to + i, narrow_four(load<F64>(from + i), load<F64>(from + i + 2)));
#pragma GCC unroll 1
  for (; i < count; ++i) to[i] = narrow_four(splat<F64>(from[i]), F64{})[0];
  return !any(misfits);
}

TL_SMALL int64_t find_misfit(const std::byte* elements, DType dtype, int64_t count, DType target) {
  const int64_t low = lowest_of(target);
  const uint64_t high = highest_of(target);
  if (is_float(dtype)) {
    return find_outside(elements, dtype, count, static_cast<double>(std::max(low, -kMaxCount)),
                        static_cast<double>(std::min<uint64_t>(high, kMaxCount)));
  }
  if (dtype == DType::UInt64) return find_outside<uint64_t>(elements, dtype, count, 0, high);
  return find_outside(elements, dtype, count, low, static_cast<int64_t>(std::min<uint64_t>(high, INT64_MAX)));
}

}  // namespace tensorlane::kernels
