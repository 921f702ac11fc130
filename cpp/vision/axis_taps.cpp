#include "vision/axis_taps.h"

namespace tensorlane::vision {

AxisTaps::AxisTaps(kernels::Filter filter, kernels::Arithmetic arithmetic, const kernels::AxisResize& axis)
    : results(axis.count), begin(axis.from) {
  const int stride = kernels::most_taps(filter, axis);
  storage = Storage::allocate(4 * int64_t{results} * (stride + 2));
  taps = {storage.as<int32_t>(), storage.as<int32_t>() + results, storage.as<kernels::Weight>() + 2 * results,
          static_cast<size_t>(stride)};
  const Storage scratch = Storage::allocate(8 * int64_t{stride});
  kernels::find_taps(filter, arithmetic, axis, taps, scratch.as<double>());
  for (int i = 0; i < results; ++i) {
    const int first = taps.first[i];
    const int count = taps.count[i];
    if (count > widest) widest = count;
    if (first < begin) begin = first;
    if (first + count > end) end = first + count;
  }
}

}  // namespace tensorlane::vision
