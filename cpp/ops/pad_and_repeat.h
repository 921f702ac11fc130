#pragma once

// Larger tensors made of the elements of one: padded, tiled or repeated.

#include <array>
#include <optional>
#include <string_view>

#include "core/scalar.h"
#include "core/tensor.h"

namespace tensorlane {

enum class PadMode : uint8_t { Constant, Edge, Reflect, Symmetric, Wrap };
inline constexpr std::array<std::string_view, 5> kPadModeNames = {"constant", "edge", "reflect", "symmetric",
                                                                  "wrap"};

// `before` and `after` have a width for each axis. `value` is for PadMode::Constant, and is zero by default.
Tensor pad(const Tensor& t, const Dims& before, const Dims& after, PadMode mode = PadMode::Constant,
           const std::optional<Scalar>& value = std::nullopt);

// The whole tensor, `reps` times along each axis. The shorter of `reps` and the shape gets leading ones.
Tensor tile(const Tensor& t, const Dims& reps);

// Each position on `axis` several times in a row; without an axis, `t` is read flat. `counts` holds one
// integer, or one for each position.
Tensor repeat(const Tensor& t, const Tensor& counts, std::optional<int64_t> axis = std::nullopt);

}  // namespace tensorlane
