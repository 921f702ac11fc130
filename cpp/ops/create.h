#pragma once

#include <optional>

#include "core/layout.h"
#include "core/scalar.h"
#include "core/tensor.h"

namespace tensorlane {

Tensor zeros(const Shape& shape, DType dtype = DType::Float32);
Tensor full(const Shape& shape, const Scalar& value, DType dtype = DType::Float32);

// A tensor of this layout that has one value throughout. A string comes as a tensor of rank 0.
Tensor full_like(const TensorInfo& info, const Scalar& value);
Tensor full_of_text(const TensorInfo& info, const Tensor& value);

// Zeros of rank 1, in a dtype that has a typed array.
Tensor zeros_for_array(DType dtype, int64_t length);

// The description from which a new tensor like `info` is made.
LayoutSpec spec_for_new(const TensorInfo& info);

// The dtype of a tensor of such values, unless another is asked for. A number gives float32.
DType natural_dtype(const Scalar& value);

// Refuses values of shape `given` that do not fill `shape`.
void require_count(const Shape& shape, const Shape& given);

// The nearest value that `dtype` holds, as load() converts it.
Scalar saturated(const Scalar& value, DType dtype);

// The shape that `t` has after it has loaded values of shape `given`.
Shape loaded_shape(const Tensor& t, const Shape& given);

// Refuses a typed array that could hold either the values of `dtype` or its bits.
void require_unambiguous(DType array, DType dtype);

// One axis of as many elements as `bytes` holds.
Shape shape_filling(const Tensor& bytes, DType dtype);

// As wrap(), except that bools are copied, so that any byte but 0 shows as 1.
Tensor from_bytes(const Tensor& bytes, const TensorInfo& info);

// The elements of `dtype` in `bytes`, whose length must match. With `byte_strides`, which must be multiples
// of the element's width, the elements need only lie inside `bytes`. Shares the storage.
Tensor view_bytes(const Tensor& bytes, DType dtype, const Shape& shape,
                  const std::optional<Dims>& byte_strides = std::nullopt);

}  // namespace tensorlane
