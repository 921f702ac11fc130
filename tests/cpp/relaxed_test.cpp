// Products of bytes, on a model of the relaxed dot product. An engine takes this path only on some
// processors.

#include <gtest/gtest.h>

#include <random>

#include "ops/matmul.h"
#include "relaxed/kernels/byte_tiles.h"

namespace tensorlane::kernels::relaxed {
namespace {

using namespace simd;

int calls = 0;
uint8_t bits_of_a = 0;

U32 model(U32 sum, U32 a, U32 b) {
  for (int i = 0; i < 16; ++i) {
    bits_of_a |= as<U8>(a)[i];
    sum[i / 4] += as<U8>(a)[i] * as<I8>(b)[i];
  }
  return sum;
}

void multiply_on_model(const TileTask& task, size_t vectors, DType a, DType b) {
  ++calls;
  multiply_bytes<model>(task, vectors, a, b);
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

TEST(RelaxedBytes, MatchNestedLoopsWithSevenBitsOnOneSide) {
  constexpr std::array<int64_t, 3> kExtents[] = {{50, 33, 29}, {7, 514, 4}, {13, 1027, 17}, {9, 64, 12}};
  std::mt19937 engine(1);
  optional_tiles.bytes = multiply_on_model;
  for (const auto [rows, depth, columns] : kExtents) {
    for (const DType a : {DType::Int8, DType::UInt8}) {
      for (const DType b : {DType::Int8, DType::UInt8})
        expect_product(random_bytes(engine, a, {rows, depth}), random_bytes(engine, b, {depth, columns}));
    }
  }
  EXPECT_EQ(bits_of_a, 127);
  optional_tiles = {};
}

}  // namespace
}  // namespace tensorlane::kernels::relaxed
