#pragma once

// What the family's ops share. A wave is [..., samples], and a complex number is a last axis of 2.

#include <cstddef>
#include <cstdint>
#include <initializer_list>

#include "core/tensor.h"

namespace tensorlane::audio {

// The dtype in which `t` is worked on, and of the result: float64 for float64, and otherwise float32. Refuses
// a tensor that ops do not compute on, or that has fewer axes than `least_rank`.
DType signal_dtype(const Tensor& t, int least_rank);

// Refuses a last axis that is not of 2.
void require_complex(const Tensor& t);

// `name` is the option's, as JavaScript spells it. NaN is refused.
void require_between(const char* name, double value, double lowest, double highest);
void require_finite(const char* name, double value);
void require_positive(const char* name, double value);

// A new tensor with the axes of `t` but its last `replaced`, and then these.
Tensor empty_after_batch(const Tensor& t, int replaced, DType dtype, std::initializer_list<int64_t> extents);

// The number of places on all axes but the last `inner`, and the first element at one of them.
int64_t batch_size(const Tensor& t, int inner);
std::byte* batch_entry(const Tensor& t, int inner, int64_t index);

// In bytes. A negative axis counts from the end.
ptrdiff_t byte_stride(const Tensor& t, int axis);

// Writes element `index` of dense float32 or float64.
void put_real(std::byte* table, DType dtype, size_t index, double value);

}  // namespace tensorlane::audio
