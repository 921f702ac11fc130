#include "ops/elementwise.h"

#include "ops/elementwise_step.h"

namespace tensorlane {

Tensor elementwise(Op op, std::span<const Operand> operands, const Tensor* out) {
  ElementwiseStep step;
  step.plan(op, operands);
  return step.run(out);
}

Tensor clip(const Tensor& t, const std::optional<Operand>& low, const std::optional<Operand>& high,
            const Tensor* out) {
  ElementwiseStep step;
  step.plan_clip(t, low, high);
  return step.run(out);
}

Tensor where(const Tensor& mask, const Operand& if_true, const Operand& if_false, const Tensor* out) {
  ElementwiseStep step;
  step.plan_where(mask, if_true, if_false);
  return step.run(out);
}

}  // namespace tensorlane
