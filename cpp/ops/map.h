#pragma once

// The bridge from tensors to the strided kernels.

#include <span>

#include "core/tensor.h"
#include "kernels/loops/lines.h"
#include "kernels/loops/map.h"

namespace tensorlane {

// Refers to `t`, which must outlive it.
inline kernels::Strided strided(const Tensor& t) {
  return {t.bytes(), width_of(t.dtype()), t.rank(), t.shape().begin(), t.strides().begin()};
}

// Whether writing `out` could change elements of `in` before an elementwise pass has read them.
bool is_clobbered(const Tensor& in, const Tensor& out);

struct MapInput {
  const Tensor* tensor;
  DType as;            // Its values are first converted to this dtype,
  DType kernel_dtype;  // and reach the kernel in this one.
};

// Tell a new operand how a kernel reads an input, or how its results reach `out`. It refers to the tensor.
void describe_input(kernels::MapOperand& operand, const MapInput& input);
void describe_output(kernels::MapOperand& operand, const Tensor& out, DType result_dtype);

// `out`, which must have this dtype and shape, or without one a new tensor.
Tensor result_in(const Tensor* out, DType dtype, const Shape& shape);

// Runs a kernel whose results are `result_dtype` on inputs that broadcast to the shape of `out`, and converts
// the results to the dtype of `out`. An input that `out` would clobber is copied first.
void map_into(const Tensor& out, DType result_dtype, const kernels::MapTask& task,
              std::span<const MapInput> inputs);

// A new row-major tensor, from running a task on each line along `axis`.
Tensor map_lines(const kernels::LineTask& task, const Tensor& t, int axis, DType result_dtype);

// The same into `out`, which has the shape of `t`. It is `t` itself, or does not overlap it.
void map_lines_into(const Tensor& out, const kernels::LineTask& task, const Tensor& t, int axis);

}  // namespace tensorlane
