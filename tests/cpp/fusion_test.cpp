// Fused chains under the sanitizers, on shapes around the edges of a tile.

#include <gtest/gtest.h>

#include "core/error.h"
#include "core/views.h"
#include "fusion/chain.h"

namespace tensorlane {
namespace {

Tensor add_op(Chain& chain, Op op, std::initializer_list<Operand> operands) {
  ElementwiseStep step;
  step.plan(op, operands);
  return chain.add(step);
}

Tensor counting(const Shape& shape) {
  Tensor t = Tensor::empty(DType::Int32, shape);
  for (int32_t i = 0; i < t.size(); ++i) t.data<int32_t>()[i] = i;
  return t;
}

TEST(Chain, MixesWidthsBroadcastsAndTransposedInputs) {
  for (const int64_t rows : {1, 15, 17, 300}) {
    for (const int64_t columns : {1, 3, 255, 257, 4095, 4097}) {
      const Tensor stored = counting({columns, rows});
      const Tensor turned = stored.view(views::transpose(stored.info(), Dims{1, 0}));
      const Tensor row = counting({columns});
      Chain chain(4);
      const Tensor divisor = add_op(chain, Op::Add, {row, 1});
      const Tensor wide = chain.add_cast(add_op(chain, Op::Mod, {turned, divisor}), DType::Float64);
      const Tensor result = chain.run(add_op(chain, Op::Mul, {wide, 0.5}));
      for (int64_t i = 0; i < rows * columns; ++i) {
        const int64_t remainder = (i % columns * rows + i / columns) % (i % columns + 1);
        ASSERT_EQ(result.data<double>()[i], 0.5 * static_cast<double>(remainder)) << rows << " " << columns;
      }
    }
  }
}

TEST(Chain, ChecksOnlyTheDivisorsThatTheResultNeeds) {
  const Tensor values = counting({5000});
  for (const bool is_needed : {false, true}) {
    Chain chain(2);
    const Tensor quotient = add_op(chain, Op::FloorDiv, {values, values});
    const Tensor result = add_op(chain, Op::Neg, {is_needed ? quotient : values});
    if (is_needed) {
      EXPECT_THROW(chain.run(result), Error);
    } else {
      EXPECT_EQ(chain.run(result).data<int32_t>()[4999], -4999);
    }
  }
}

}  // namespace
}  // namespace tensorlane
