#include "kernels/elementwise/closeness.h"

#include "kernels/simd/nan.h"

namespace tensorlane::kernels {

void is_close_kernel(const MapRun& run) {
  using namespace simd;
  const auto [relative, absolute, equal_nan] = *static_cast<const Tolerance*>(run.context);
  const I64 nans_match = splat<I64>(equal_nan ? -1 : 0);
  for (size_t group = 0; group < run.groups; ++group) {
    I64 masks[kGroup / 2];
#pragma GCC unroll 1
    for (size_t i = 0; i < kGroup / 2; ++i) {
      const auto value = load<F64>(run.in[0] + group * run.advance[0] + 16 * i);
      const auto reference = load<F64>(run.in[1] + group * run.advance[1] + 16 * i);
      const auto is_near =
          (abs(value - reference) <= absolute + relative * abs(reference)) & (reference * 0 == 0);
      masks[i] =
          as<I64>(is_near | (value == reference)) | (nan_lanes(value) & nan_lanes(reference) & nans_match);
    }
    store(run.out + group * kGroup, pack_masks(masks) & 1);
  }
}

}  // namespace tensorlane::kernels
