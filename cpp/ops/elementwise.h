#pragma once

#include <optional>
#include <span>

#include "core/scalar.h"
#include "core/tensor.h"
#include "kernels/elementwise/elementwise_table.h"

namespace tensorlane {

using kernels::Op;

// An argument that is a tensor or a scalar. It refers to the tensor, so it is for passing, not for keeping.
class Operand {
 public:
  // NOLINTBEGIN(google-explicit-constructor): either kind stands for itself in a call.
  Operand(const Tensor& tensor) : tensor_(&tensor) {}
  template <std::convertible_to<Scalar> T>
  Operand(T scalar) : scalar_(scalar) {}
  // NOLINTEND(google-explicit-constructor)

  const Tensor* tensor() const { return tensor_; }
  const Scalar& scalar() const { return scalar_; }

 private:
  const Tensor* tensor_ = nullptr;
  Scalar scalar_ = false;
};

// Applies a row of the op table, with broadcasting. The result is new and row-major, or is `out`, which must
// have its dtype and shape and may overlap the operands. A refused call leaves `out` unchanged.
Tensor elementwise(Op op, std::span<const Operand> operands, const Tensor* out = nullptr);

inline Tensor elementwise(Op op, std::initializer_list<Operand> operands, const Tensor* out = nullptr) {
  return elementwise(op, std::span(operands.begin(), operands.size()), out);
}

// A missing bound is no bound.
Tensor clip(const Tensor& t, const std::optional<Operand>& low, const std::optional<Operand>& high,
            const Tensor* out = nullptr);

Tensor where(const Tensor& mask, const Operand& if_true, const Operand& if_false,
             const Tensor* out = nullptr);

}  // namespace tensorlane
