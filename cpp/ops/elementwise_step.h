#pragma once

#include <array>
#include <optional>
#include <span>

#include "ops/element.h"
#include "ops/elementwise.h"
#include "ops/map.h"

namespace tensorlane {

// What one elementwise op will do, worked out without reading an element of its tensors. Call one of the
// plan functions once. It refers to the operands' tensors, which must outlive it.
class ElementwiseStep {
 public:
  ElementwiseStep() = default;
  ElementwiseStep(const ElementwiseStep&) = delete;
  ElementwiseStep& operator=(const ElementwiseStep&) = delete;
  ~ElementwiseStep() = default;

  void plan(Op op, std::span<const Operand> operands);
  void plan(Op op, std::initializer_list<Operand> operands) {
    plan(op, std::span(operands.begin(), operands.size()));
  }
  void plan_clip(const Tensor& t, const std::optional<Operand>& low, const std::optional<Operand>& high);
  void plan_where(const Tensor& mask, const Operand& if_true, const Operand& if_false);

  Tensor run(const Tensor* out) const;

  const kernels::MapTask& task() const { return task_; }
  std::span<const MapInput> inputs() const { return std::span(inputs_).first(count_); }
  DType kernel_result() const { return kernel_result_; }
  DType dtype() const { return dtype_; }
  const Shape& shape() const { return shape_; }

  // The op has no integer result if an element of its second input compares with 0 in this way.
  std::optional<Op> undefined_if() const { return undefined_if_; }
  [[noreturn]] static void refuse_undefined(Op relation);

 private:
  void add(const Operand& operand, DType as, DType kernel_dtype);
  void plan_misfit_comparison(Op op, const Tensor& t, const Scalar& number);

  kernels::MapTask task_{};
  DType kernel_result_ = DType::Bool;
  DType dtype_ = DType::Bool;
  std::optional<Op> undefined_if_;
  size_t count_ = 0;
  Shape shape_;
  std::array<MapInput, kernels::kMaxInputs> inputs_;
  // A scalar becomes a tensor of one element.
  std::array<ElementBits, kernels::kMaxInputs> bits_;
  std::array<std::optional<Tensor>, kernels::kMaxInputs> scalars_;
};

}  // namespace tensorlane
