#pragma once

// Writing to the places that indices pick. Indices have any integer dtype, and negative ones count from the
// end. Repeated ones are taken in row-major order, so the last wins, or the values combine in that order.

#include "core/tensor.h"
#include "kernels/rearrange/scatter.h"

namespace tensorlane {

using kernels::Combine;

// Writes `values`, broadcast, where take_along_axis() would read.
void put_along_axis(const Tensor& t, const Tensor& indices, const Tensor& values, int64_t axis = -1,
                    Combine combine = Combine::Replace);

// Writes `values`, broadcast, where take() would read on `axis`.
void put(const Tensor& t, const Tensor& indices, const Tensor& values, int64_t axis,
         Combine combine = Combine::Replace);

}  // namespace tensorlane
