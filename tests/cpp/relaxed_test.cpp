// Products of bytes, on a model of each dot product that an engine may have: one processor shows only one.

#include <gtest/gtest.h>

#include <random>

#include "ops/matmul.h"
#include "relaxed/kernels/byte_tiles.h"

namespace tensorlane::kernels::relaxed {
namespace {

using namespace simd;

enum class Pair : uint8_t { Exact, Saturated, Wrapped };

template <class A, Pair Rule>
U32 model(U32 sum, U32 a, U32 b) {
  for (int i = 0; i < 16; i += 2) {
    int pair = as<Vec<A>>(a)[i] * as<I8>(b)[i] + as<Vec<A>>(a)[i + 1] * as<I8>(b)[i + 1];
    if (Rule == Pair::Saturated) pair = std::clamp(pair, INT16_MIN, INT16_MAX);
    if (Rule == Pair::Wrapped) pair = static_cast<int16_t>(pair);
    sum[i / 4] += pair;
  }
  return sum;
}

TEST(RelaxedBytes, OnlyAnExactDotProductIsUsed) {
  EXPECT_EQ((exact_dtype_of_a<model<int8_t, Pair::Exact>>()), DType::Int8);
  EXPECT_EQ((exact_dtype_of_a<model<uint8_t, Pair::Exact>>()), DType::UInt8);
  EXPECT_FALSE((exact_dtype_of_a<model<int8_t, Pair::Saturated>>()));
  EXPECT_FALSE((exact_dtype_of_a<model<uint8_t, Pair::Saturated>>()));
  EXPECT_FALSE((exact_dtype_of_a<model<int8_t, Pair::Wrapped>>()));
  EXPECT_FALSE((exact_dtype_of_a<model<uint8_t, Pair::Wrapped>>()));
}

int calls = 0;

template <class A, DType Wanted>
void multiply_on_model(const TileTask& task, size_t vectors, DType a, DType b) {
  ++calls;
  multiply_bytes<model<A, Pair::Exact>>(task, vectors, a, b, Wanted);
}

Tensor random_bytes(std::mt19937& engine, DType dtype, const Shape& shape) {
  Tensor t = Tensor::empty(dtype, shape);
  for (int64_t i = 0; i < t.size(); ++i) t.bytes()[i] = static_cast<std::byte>(engine());
  return t;
}

int value_at(const Tensor& t, int64_t i) {
  const auto byte = static_cast<int>(t.bytes()[i]);
  return t.dtype() == DType::Int8 && byte > 127 ? byte - 256 : byte;
}

void expect_product(const Tensor& a, const Tensor& b) {
  const int before = calls;
  const Tensor product = matmul(a, b);
  EXPECT_GT(calls, before);
  const int64_t depth = b.shape()[0];
  const int64_t columns = b.shape()[1];
  for (int64_t i = 0; i < product.size(); ++i) {
    int sum = 0;
    for (int64_t k = 0; k < depth; ++k)
      sum += value_at(a, i / columns * depth + k) * value_at(b, k * columns + i % columns);
    ASSERT_EQ(product.data<int32_t>()[i], sum) << name_of(a.dtype()) << name_of(b.dtype()) << depth;
  }
}

TEST(RelaxedBytes, MatchNestedLoops) {
  constexpr std::array<int64_t, 3> kExtents[] = {{50, 33, 29}, {7, 514, 4}, {13, 1027, 17}, {9, 64, 12}};
  std::mt19937 engine(1);
  for (const auto multiply :
       {multiply_on_model<int8_t, DType::Int8>, multiply_on_model<uint8_t, DType::UInt8>}) {
    optional_tiles.bytes = multiply;
    for (const auto [rows, depth, columns] : kExtents) {
      for (const DType a : {DType::Int8, DType::UInt8}) {
        for (const DType b : {DType::Int8, DType::UInt8})
          expect_product(random_bytes(engine, a, {rows, depth}), random_bytes(engine, b, {depth, columns}));
      }
    }
  }
  optional_tiles = {};
}

}  // namespace
}  // namespace tensorlane::kernels::relaxed
