// The rarer math functions and PyTorch's generator under the sanitizers, against the C++ standard library.

#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "ops/elementwise.h"
#include "ops/random.h"
#include "ops/ranges.h"

namespace tensorlane {
namespace {

void expect_close(const Tensor& result, const Tensor& x, double (*reference)(double)) {
  for (int64_t i = 0; i < x.size(); ++i) {
    const double expected = reference(x.data<double>()[i]);
    const double actual = result.data<double>()[i];
    if (std::isnan(expected)) {
      ASSERT_TRUE(std::isnan(actual)) << "at " << i;
    } else {
      ASSERT_DOUBLE_EQ(actual, expected) << "at " << i;
    }
  }
}

TEST(Math, AgreesWithTheStandardLibrary) {
  const std::pair<Op, double (*)(double)> functions[] = {
      {Op::Tan, std::tan},     {Op::Asin, std::asin},   {Op::Acos, std::acos},
      {Op::Atan, std::atan},   {Op::Sinh, std::sinh},   {Op::Cosh, std::cosh},
      {Op::Asinh, std::asinh}, {Op::Acosh, std::acosh}, {Op::Atanh, std::atanh}};
  for (const double reach : {1.0, 30.0, 1e300}) {
    const Tensor x = linspace(-reach, reach, 37, true, DType::Float64);
    for (const auto& [op, reference] : functions) expect_close(elementwise(op, {x}), x, reference);
    expect_close(elementwise(Op::Atan2, {x, -2}), x, [](double y) { return std::atan2(y, -2); });
    expect_close(elementwise(Op::Hypot, {x, 3}), x, [](double y) { return std::hypot(y, 3); });
  }
}

TEST(TorchGenerator, IsTheMersenneTwister) {
  std::mt19937 twister(77);
  const Tensor values = rand({2000}, 77, DType::Float32, Generator::Torch);
  for (int i = 0; i < 2000; ++i)
    ASSERT_EQ(values.data<float>()[i] * 0x1p24F, twister() % (1 << 24)) << "at " << i;
}

TEST(TorchGenerator, ReplacesOnlyTheLastBlockOfARaggedCount) {
  const Tensor whole = randn({48}, 5, DType::Float64, Generator::Torch);
  for (int64_t count = 17; count < 48; ++count) {
    const Tensor values = randn({count}, 5, DType::Float64, Generator::Torch);
    EXPECT_TRUE(std::equal(values.data<double>(), values.data<double>() + count - 16, whole.data<double>()));
  }
}

}  // namespace
}  // namespace tensorlane
