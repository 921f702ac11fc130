#pragma once

// Picking elements by indices and masks. Indices have any integer dtype, and negative ones count from the
// end.

#include <optional>

#include "core/tensor.h"

namespace tensorlane {

// The axes of `indices` take the place of `axis`; without one, `t` is read flat. It keeps the quantization.
Tensor take(const Tensor& t, const Tensor& indices, std::optional<int64_t> axis = std::nullopt);

// As take(), into any view of the right shape. Both are words_of() a tensor, and do not overlap.
void take_words(const Tensor& to, const Tensor& words, const Tensor& indices, std::optional<int> axis);

// `indices` has the rank of `t`, and broadcasts with it on every other axis.
Tensor take_along_axis(const Tensor& t, const Tensor& indices, int64_t axis = -1);

// The positions on `axis` at which a mask of rank 1 is not zero; a short mask leaves out the rest. Without an
// axis `t` is read flat, and the mask may have its shape too.
Tensor compress(const Tensor& t, const Tensor& mask, std::optional<int64_t> axis = std::nullopt);

// The int32 index of each element that is not zero, a row for each.
Tensor nonzero(const Tensor& t);

// Refuses a tensor that cannot hold indices or counts. `name` is for the message.
void require_integers(const Tensor& t, const char* name);

}  // namespace tensorlane
