#pragma once

// Reads the arguments of an elementwise op, for a call of its own and for a step of a fused chain alike.

#include <array>
#include <optional>

#include "bindings/value.h"
#include "kernels/convert/convert.h"
#include "ops/elementwise_step.h"

namespace tensorlane::bindings {

struct OperandArg {
  Value value;
  const Tensor* known = nullptr;  // If set, it stands in place of the value.
};

// Call one of the readers once. It keeps the tensors that its step refers to.
class ElementwiseCall {
 public:
  const ElementwiseStep& read_unary(Op op, const OperandArg& t);
  const ElementwiseStep& read_binary(Op op, const OperandArg& t, const OperandArg& other);
  const ElementwiseStep& read_clip(const OperandArg& t, const OperandArg& low, const OperandArg& high);
  const ElementwiseStep& read_where(const OperandArg& mask, const OperandArg& a, const OperandArg& b);

  const Tensor& tensor(const OperandArg& arg);

  // Plain arrays take their dtype as in operand_beside().
  Operand operand(const OperandArg& arg, DType partner, std::optional<DType> fallback = std::nullopt);

 private:
  size_t kept_count_ = 0;
  std::array<std::optional<Tensor>, kernels::kMaxInputs> kept_;
  ElementwiseStep step_;
};

inline Op op_of(const Value& id) { return static_cast<Op>(id.number()); }

// The options of astype.
kernels::CastRule cast_rule_of(const Value& options);

// Options that hold nothing but `out`.
std::optional<Tensor> out_option(const Value& options);

}  // namespace tensorlane::bindings
