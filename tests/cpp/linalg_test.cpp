// Linear algebra and einsum under the sanitizers, on sizes around each panel and vector path. Each result is
// judged by the equation that defines it.

#include <gtest/gtest.h>

#include <cmath>

#include "core/error.h"
#include "linalg/batch.h"
#include "linalg/decompose.h"
#include "linalg/einsum.h"
#include "linalg/solve.h"
#include "ops/create.h"
#include "ops/element.h"
#include "ops/elementwise.h"
#include "ops/matmul.h"
#include "ops/random.h"
#include "ops/ranges.h"
#include "ops/reduce.h"

namespace tensorlane::linalg {
namespace {

constexpr DType kReal = DType::Float64;

double distance(const Tensor& a, const Tensor& b) {
  return item(reduce(Reduction::Norm, elementwise(Op::Sub, {a, b}))).real();
}

Tensor scaled_columns(const Tensor& matrices, const Tensor& factors) {
  return elementwise(Op::Mul, {matrices, transposed(as_column(factors))});
}

void expect_orthonormal_columns(const Tensor& q) {
  EXPECT_LT(distance(matmul(transposed(q), q), eye(columns_of(q), columns_of(q), 0, kReal)), 1e-12);
}

const auto kSides = testing::Values(0, 1, 2, 3, 4, 5, 9, 16, 17, 35);

class Square : public testing::TestWithParam<int> {
 protected:
  const int64_t n_ = GetParam();
  const Tensor a_ = randn({3, n_, n_}, 1, kReal);
  const Tensor positive_ = elementwise(Op::Add, {matmul(a_, transposed(a_)), eye(n_, n_, 0, kReal)});
};

TEST_P(Square, SolvesAndInverts) {
  const Tensor b = randn({n_, 21}, 2, kReal);
  EXPECT_LT(distance(matmul(a_, solve(a_, b, kReal)), b), 1e-9);
  EXPECT_LT(distance(matmul(a_, inv(a_, kReal)), eye(n_, n_, 0, kReal)), 1e-9);
}

TEST_P(Square, FactorsPositiveMatrices) {
  const Tensor lower = cholesky(positive_, kReal);
  EXPECT_LT(distance(matmul(lower, transposed(lower)), positive_), 1e-11);
  const auto [values, vectors] = eigh(positive_, kReal);
  expect_orthonormal_columns(vectors);
  EXPECT_LT(distance(matmul(positive_, vectors), scaled_columns(vectors, values)), 1e-11);
  const Tensor logarithm = reduce(Reduction::Sum, elementwise(Op::Log, {values}), Dims{-1});
  EXPECT_LT(distance(slogdet(positive_, kReal).log_abs_det, logarithm), 1e-11);
  EXPECT_LT(distance(elementwise(Op::Log, {det(positive_, kReal)}), logarithm), 1e-11);
}

INSTANTIATE_TEST_SUITE_P(Sides, Square, kSides);

class Oblong : public testing::TestWithParam<std::tuple<int, int>> {};

TEST_P(Oblong, DecomposesAtAnyRank) {
  const auto [m, n] = GetParam();
  for (const int64_t rank : {0, 2, 40}) {
    const Tensor a = matmul(randn({2, m, rank}, 3, kReal), randn({2, rank, n}, 4, kReal));
    const auto [q, r] = qr(a, kReal);
    expect_orthonormal_columns(q);
    EXPECT_LT(distance(matmul(q, r), a), 1e-11);
    const auto [u, s, vh] = svd(a, kReal);
    expect_orthonormal_columns(u);
    expect_orthonormal_columns(transposed(vh));
    EXPECT_LT(distance(matmul(scaled_columns(u, s), vh), a), 1e-11);
    const Tensor inverse = pinv(a, kReal, 1e-12);
    EXPECT_LT(distance(matmul(matmul(a, inverse), a), a), 1e-9);
    const Tensor b = randn({m, 5}, 5, kReal);
    EXPECT_LT(distance(lstsq(a, b, kReal, 1e-12), matmul(inverse, b)), 1e-9);
  }
}

INSTANTIATE_TEST_SUITE_P(Sides, Oblong, testing::Combine(kSides, kSides));

TEST(Linalg, RefusesWhatHasNoAnswer) {
  const Tensor nothing = zeros({2, 5, 5}, kReal);
  const Tensor unknown = full({2, 5, 5}, NAN, kReal);
  EXPECT_THROW(inv(nothing, kReal), Error);
  EXPECT_THROW(cholesky(nothing, kReal), Error);
  EXPECT_THROW(eigh(unknown, kReal), Error);
  EXPECT_THROW(svd(unknown, kReal), Error);
  EXPECT_TRUE(all_true(elementwise(Op::IsNaN, {det(unknown, kReal)})));
}

TEST(Einsum, IsAChainOfProducts) {
  const Tensor a = randn({3, 3}, 6, kReal);
  const std::vector chain(12, a);
  Tensor power = a;
  for (size_t k = 1; k < chain.size(); ++k) power = matmul(power, a);
  const double size = item(reduce(Reduction::Norm, power)).real();
  EXPECT_LT(distance(einsum("kl,ab,cd,ef,gh,ij,bc,de,fg,hi,jk,lm", chain), power), 1e-13 * size);
  EXPECT_LT(distance(einsum("...ii", std::array{a}), einsum("ij,ij", std::array{a, eye(3, 3, 0, kReal)})),
            1e-14);
}

// Every short string of these pieces either is an equation or is refused.
TEST(Einsum, ReadsAnyText) {
  const std::array<std::string, 8> pieces = {"i", "j", "...", ".", ",", "->", "-", ""};
  const std::array operands = {randn({2, 2}, 7), randn({2}, 8)};
  int accepted = 0;
  for (size_t code = 0; code < 4096; ++code) {
    std::string text;
    for (size_t shift = 0; shift < 12; shift += 3) text += pieces[code >> shift & 7];
    for (const size_t count : {1, 2}) {
      try {
        EXPECT_LE(einsum(text, std::span(operands).first(count)).rank(), 3) << text;
        ++accepted;
      } catch (const Error& error) {
        EXPECT_NE(error.code(), ErrorCode::OutOfMemory) << text;
      }
    }
  }
  EXPECT_GT(accepted, 100);
}

}  // namespace
}  // namespace tensorlane::linalg
