#pragma once

#include <cstdint>

#include "core/tensor.h"

namespace tensorlane::audio {

// The window constant - first cos(x) + second cos(2x), as x goes through one turn.
struct CosineTerms {
  double constant;
  double first;
  double second;
};

inline constexpr CosineTerms kHann = {0.5, 0.5, 0};
inline constexpr CosineTerms kHamming = {0.54, 0.46, 0};
inline constexpr CosineTerms kBlackman = {0.42, 0.5, 0.08};

// PyTorch's windows, in float32 or float64. A periodic one leaves out the point that ends the turn.
Tensor cosine_window(const CosineTerms& terms, int64_t n, bool is_periodic, DType dtype);

}  // namespace tensorlane::audio
