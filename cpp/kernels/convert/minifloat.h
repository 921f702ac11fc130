#pragma once

// Conversions between float32 and the narrower IEEE-style formats, on bit patterns held in 32-bit lanes.
// Widening is exact. Narrowing rounds to nearest, ties to even.

#include "kernels/simd/constant.h"
#include "kernels/simd/simd.h"

namespace tensorlane::kernels {

template <int ExponentBits, int FractionBits, bool HasInfinity = true>
struct Minifloat {
  static constexpr int kBits = 1 + ExponentBits + FractionBits;
  static constexpr int kShift = 23 - FractionBits;
  static constexpr int32_t kSign = 1 << (kBits - 1);
  static constexpr int32_t kRebias = (127 - ((1 << (ExponentBits - 1)) - 1)) << 23;
  // What overflow gives: infinity, or without one the only NaN.
  static constexpr int32_t kOverflow = HasInfinity ? kSign - (1 << FractionBits) : kSign - 1;
  static constexpr int32_t kNaN = kOverflow | (1 << (FractionBits - 1));
  static constexpr int32_t kSmallestNormal = kRebias + (1 << 23);
  static constexpr float kLargest = std::bit_cast<float>(((kOverflow - 1) << kShift) + kRebias);
};

// A subnormal is read as the normal number 2^emin (1 + f), from which 2^emin is subtracted. No float32
// subnormal arises, on which some processors are a hundred times slower.
template <class Format>
class FormatWidener {
 public:
  TL_INLINE simd::F32 operator()(simd::I32 bits) const {
    using namespace simd;
    const I32 at_top = as<I32>(as<U32>(bits) << (32 - Format::kBits));
    if constexpr (Format::kRebias == 0) {
      return as<F32>(at_top);
    } else {
      const I32 magnitude = bits & magnitude_mask_;
      const I32 shifted = magnitude << Format::kShift;
      const F32 subnormal = as<F32>(shifted + smallest_normal_) - as<F32>(smallest_normal_);
      // The subnormal reading is the smaller exactly where the exponent field is zero.
      const I32 finite = min(shifted + rebias_, as<I32>(subnormal));
      const I32 special = (magnitude > last_finite_) & exponent_mask_;
      return as<F32>(finite | special | (at_top & sign_mask_));
    }
  }

 private:
  simd::I32 magnitude_mask_ = simd::constant<simd::I32, Format::kSign - 1>;
  simd::I32 smallest_normal_ = simd::constant<simd::I32, Format::kSmallestNormal>;
  simd::I32 rebias_ = simd::constant<simd::I32, Format::kRebias>;
  simd::I32 last_finite_ = simd::constant<simd::I32, Format::kOverflow - 1>;
  simd::I32 exponent_mask_ = simd::constant<simd::I32, 0x7F800000>;
  simd::I32 sign_mask_ = simd::constant<simd::I32, INT32_MIN>;
};

// Takes eight values at once, so that signs and NaNs are dealt with in 16-bit lanes.
template <class Format>
class FormatNarrower {
 public:
  TL_INLINE simd::I16 operator()(simd::F32 low, simd::F32 high) const {
    using namespace simd;
    const I32 a = as<I32>(low) & magnitude_mask_;
    const I32 b = as<I32>(high) & magnitude_mask_;
    const I16 rounded = narrow<I16>(round_magnitude(a), round_magnitude(b));
    const I16 is_nan = narrow<I16>(as<I32>(a > exponent_mask_), as<I32>(b > exponent_mask_));
    // Saturation keeps the sign.
    const U16 sign = (as<U16>(narrow<I16>(as<I32>(low), as<I32>(high))) & sign_mask_) >> (16 - Format::kBits);
    return rounded | (is_nan & nan_) | as<I16>(sign);
  }

 private:
  static constexpr int kShift = Format::kShift;
  // How far the exponent in the upper half of a float32 lies above its place in the result, or below it.
  static constexpr int kSurplusBits = std::max(kShift - 16, 0);
  static constexpr int kMissingBits = std::max(16 - kShift, 0);

  TL_INLINE simd::I32 round_magnitude(simd::I32 magnitude) const {
    using namespace simd;
    const I32 capped = min(magnitude, overflow_);
    if constexpr (Format::kRebias == 0) {
      const U32 last_kept_bit = as<U32>(capped) << (31 - kShift) >> 31;
      return (capped + almost_half_ + as<I32>(last_kept_bit)) >> kShift;
    } else {
      // Adding 2^kShift times the value's own power of two leaves just the kept bits, rounded by the
      // processor, in the lower half of the sum. Subnormal results share the smallest power. The upper half
      // has the exponent, and one weighted sum of the halves joins the two.
      const I32 power = max(capped & exponent_mask_, smallest_normal_);
      const F32 sum = as<F32>(capped) + as<F32>(power + to_addend_);
      return (dot_pairs(as<I16>(sum), as<I16>(half_weights_)) >> kSurplusBits) - excess_;
    }
  }

  simd::I32 magnitude_mask_ = simd::constant<simd::I32, INT32_MAX>;
  simd::I32 exponent_mask_ = simd::constant<simd::I32, 0x7F800000>;
  simd::I32 overflow_ = simd::constant<simd::I32, (Format::kOverflow << kShift) + Format::kRebias>;
  simd::I32 almost_half_ = simd::constant<simd::I32, (1 << (kShift - 1)) - 1>;
  simd::I32 smallest_normal_ = simd::constant<simd::I32, Format::kSmallestNormal>;
  simd::I32 to_addend_ = simd::constant<simd::I32, (kShift << 23)>;
  simd::I32 half_weights_ = simd::constant<simd::I32, (1 << kSurplusBits) | (1 << (16 + kMissingBits))>;
  simd::I32 excess_ = simd::constant<simd::I32, ((Format::kSmallestNormal + (kShift << 23)) >> kShift)>;
  simd::U16 sign_mask_ = simd::constant<simd::U16, 0x8000>;
  simd::I16 nan_ = simd::constant<simd::I16, Format::kNaN>;
};

using Float16 = Minifloat<5, 10>;
using BFloat16 = Minifloat<8, 7>;
using Float8E5M2 = Minifloat<5, 2>;
using Float8E4M3FN = Minifloat<4, 3, false>;

}  // namespace tensorlane::kernels
