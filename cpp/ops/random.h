#pragma once

// Random floats. With Philox, an element depends on the seed, the dtype and its row-major position alone.

#include "core/tensor.h"

namespace tensorlane {

// Torch is what torch.rand and torch.randn give on a CPU after torch.manual_seed(seed), the second to
// rounding.
enum class Generator : uint8_t { Philox, Torch };
inline constexpr std::array<std::string_view, 2> kGeneratorNames = {"philox", "torch"};

// Uniform in [0, 1). In float32 and float64, the values of NumPy's Generator(Philox(key=seed)).random().
Tensor rand(const Shape& shape, uint64_t seed, DType dtype = DType::Float32,
            Generator generator = Generator::Philox);

// Standard normal, by Box and Muller's transform of pairs from rand(). The largest magnitude is 5.77 in
// float32 and 8.57 in float64.
Tensor randn(const Shape& shape, uint64_t seed, DType dtype = DType::Float32,
             Generator generator = Generator::Philox);

}  // namespace tensorlane
