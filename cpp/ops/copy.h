#pragma once

// Copies and casts, of every dtype. A new tensor is row-major, and a copy keeps the quantization.

#include "core/scalar.h"
#include "core/tensor.h"
#include "kernels/convert/convert.h"

namespace tensorlane {

using kernels::CastRule;
using kernels::Overflow;
using kernels::Rounding;

Tensor clone(const Tensor& t);

// `t` itself if it is row-major, else a clone.
Tensor contiguous(const Tensor& t);

// A view where the strides allow it, else a copy. One extent may be -1.
Tensor reshape(const Tensor& t, const Shape& shape);

// Always a copy. A quantized tensor is refused, unless `dtype` is its own.
Tensor astype(const Tensor& t, DType dtype, CastRule rule = {});

// Converts `from` into `to`, which has its shape and any strides. The two may overlap.
void cast_into(const Tensor& to, const Tensor& from, CastRule rule = {});

// `t` itself if it is row-major and of this dtype, else astype().
Tensor contiguous_as(const Tensor& t, DType dtype);

// As astype(), but refuses a value that an integer dtype does not hold exactly.
Tensor astype_exact(const Tensor& t, DType dtype);

// Writes `from`, broadcast, over `to`. The dtypes must be equal, and the two may overlap. A quantized source
// needs the same quantization in `to`. Strings need room for their text: see with_room_for().
void assign(const Tensor& to, const Tensor& from);

// As assign(), for equal shapes only.
void copy_to(const Tensor& from, const Tensor& to);

// An integer dtype refuses a value that it does not hold; a float dtype rounds it.
void fill(const Tensor& to, const Scalar& value);

// Refuses strings and quantized values, which astype() does not convert.
void require_castable(const Tensor& from, DType to);

}  // namespace tensorlane
