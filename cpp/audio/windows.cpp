#include "audio/windows.h"

#include <cmath>
#include <numbers>

#include "audio/signal.h"
#include "core/error.h"

namespace tensorlane::audio {

Tensor cosine_window(const CosineTerms& terms, int64_t n, bool is_periodic, DType dtype) {
  require_between("n", static_cast<double>(n), 0, INT32_MAX);
  require_finite("alpha", terms.constant);
  require_finite("beta", terms.first);
  if (dtype != DType::Float32 && dtype != DType::Float64)
    fail(ErrorCode::DType, "not defined for dtype {}; use float32 or float64", dtype);
  Tensor window = Tensor::empty(dtype, {n});
  const auto count = static_cast<size_t>(n);
  const size_t turn = is_periodic ? count : count - 1;
  for (size_t k = 0; k < count && k <= turn / 2; ++k) {
    const double cosine = std::cos(2 * std::numbers::pi * static_cast<double>(k) / static_cast<double>(turn));
    const double value =
        n == 1 ? 1 : terms.constant - terms.first * cosine + terms.second * (2 * cosine * cosine - 1);
    put_real(window.bytes(), dtype, k, value);
    if (turn - k < count) put_real(window.bytes(), dtype, turn - k, value);
  }
  return window;
}

}  // namespace tensorlane::audio
