#pragma once

// Plain arrays where a tensor is expected. Like a number, such an array has no dtype of its own: it takes
// that of the tensor which it meets.

#include <optional>

#include "bindings/value.h"

namespace tensorlane::bindings {

// A tensor or a typed array as it is, or a scalar or nested arrays as a tensor of `dtype`. If an integer
// dtype does not hold them all, they get the `fallback`, or without one are refused.
Tensor tensor_or_values(const Value& value, DType dtype, std::optional<DType> fallback = std::nullopt);

// As Value::many_numbers(), for whole numbers that int32 holds.
std::optional<Tensor> many_integers(const Value& value, bool takes_booleans);

// A tensor, or nested arrays beside a tensor of dtype `partner`. Only bool gives way to the values' own
// dtype.
Tensor operand_beside(const Value& value, DType partner, std::optional<DType> fallback = std::nullopt);

// For ops that work in float64 whatever they get: plain arrays keep all their digits.
inline Tensor reals_of(const Value& value) { return tensor_or_values(value, DType::Float64); }

// What those ops give: float32, unless a tensor among the operands is float64 or all are plain values.
DType real_dtype(std::initializer_list<Value> operands);

// The dtype that tensor() gives the first value of nested arrays.
DType dtype_of_first(const Value& value);

}  // namespace tensorlane::bindings
