#include "kernels/convert/exactness.h"

#include <algorithm>
#include <cmath>

#include "core/dims.h"
#include "kernels/convert/convert.h"

namespace tensorlane::kernels {
namespace {

template <class T>
int64_t find_outside(const std::byte* elements, DType dtype, int64_t count, T low, T high) {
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

int64_t find_misfit(const std::byte* elements, DType dtype, int64_t count, DType target) {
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
