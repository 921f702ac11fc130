// Counting, searching and sampling under the sanitizers, on lengths around each vector path, against the
// standard library's algorithms.

#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <set>
#include <vector>

#include "core/error.h"
#include "ops/copy.h"
#include "ops/create.h"
#include "ops/element.h"
#include "ops/elementwise.h"
#include "ops/random.h"
#include "ops/ranges.h"
#include "ops/sort.h"
#include "stats/batching.h"
#include "stats/count.h"
#include "stats/hamming.h"
#include "stats/logits.h"
#include "stats/multinomial.h"
#include "stats/quantile.h"
#include "stats/search.h"

namespace tensorlane::stats {
namespace {

std::vector<double> values_of(const Tensor& t) {
  const Tensor wide = astype(t, DType::Float64);
  return {wide.data<double>(), wide.data<double>() + wide.size()};
}

Tensor below(int limit, const Shape& shape, DType dtype, uint64_t seed = 1) {
  return astype(astype(elementwise(Op::Mul, {rand(shape, seed), limit}), DType::Int32), dtype);
}

class Stats : public testing::TestWithParam<int> {
 protected:
  const int64_t n_ = GetParam();
};

TEST_P(Stats, SearchesAndFindsUniqueValues) {
  for (const DType dtype : {DType::UInt8, DType::Int64, DType::UInt64, DType::Float32, DType::Float64}) {
    const Tensor t = below(20, {n_}, dtype);
    const std::vector<double> sorted = values_of(sort(t));
    const Tensor wanted = astype(arange(0, 21), dtype);
    const std::vector<double> left = values_of(search_sorted(sort(t), wanted));
    const std::vector<double> right = values_of(search_sorted(sort(t), wanted, Side::Right));
    const std::vector<double> present = values_of(is_in(wanted, t));
    for (int value = 0; value <= 20; ++value) {
      EXPECT_EQ(left[value], std::ranges::lower_bound(sorted, value) - sorted.begin());
      EXPECT_EQ(right[value], std::ranges::upper_bound(sorted, value) - sorted.begin());
      EXPECT_EQ(present[value], std::ranges::binary_search(sorted, value));
    }
    const std::set<double> distinct(sorted.begin(), sorted.end());
    EXPECT_EQ(values_of(unique(t).values), std::vector(distinct.begin(), distinct.end()));
    EXPECT_EQ(item(quantile(t, full({}, 0.5))).real(), (sorted[(n_ - 1) / 2] + sorted[n_ / 2]) / 2);
  }
}

TEST_P(Stats, Counts) {
  const Tensor t = below(7, {n_}, DType::Int16);
  std::vector<double> counts(7);
  for (const double value : values_of(t)) ++counts[static_cast<size_t>(value)];
  const Tensor ones = full({n_}, 1);
  EXPECT_EQ(values_of(bincount(t, 7)), counts);
  EXPECT_EQ(values_of(bincount(t, 7, &ones)), counts);
  EXPECT_EQ(values_of(histogram(t, 7, std::pair(0.0, 7.0)).counts), counts);
  EXPECT_EQ(values_of(histogram(t, arange(0, 8)).counts), counts);
  EXPECT_EQ(values_of(interp(t, arange(0, 9, 8), arange(0, 9, 8), DType::Float64)), values_of(t));
  EXPECT_THROW(bincount(full({n_}, 7, DType::Int16), 7), Error);
}

TEST_P(Stats, CountsDifferingBits) {
  const Tensor codes = below(256, {7, n_}, DType::UInt8);
  const Tensor queries = below(256, {2, n_}, DType::UInt8, 2);
  std::vector<double> expected(14);
  for (int64_t pair = 0; pair < 14; ++pair) {
    for (int64_t i = 0; i < n_; ++i)
      expected[pair] += std::popcount<uint8_t>(codes.data<uint8_t>()[pair / 2 * n_ + i] ^
                                               queries.data<uint8_t>()[pair % 2 * n_ + i]);
  }
  EXPECT_EQ(values_of(hamming(codes, queries)), expected);
}

TEST_P(Stats, KeepsTheNucleusThatASortFinds) {
  for (const Tensor& logits : {randn({n_}, 3), below(3, {n_}, DType::Float32), zeros({n_})}) {
    std::vector<double> weights = values_of(sort(logits, 0, true));
    for (double& weight : weights) weight = std::exp(weight);
    std::partial_sum(weights.begin(), weights.end(), weights.begin());
    for (const double share : {0.0, 0.3141, 0.9137}) {
      const int64_t kept = std::ranges::lower_bound(weights, share * weights.back()) - weights.begin() + 1;
      const std::vector<double> scores = values_of(filter_logits(logits, {.top_p = share}));
      EXPECT_EQ(n_ - std::ranges::count(scores, -INFINITY), kept);
    }
  }
}

TEST_P(Stats, DrawsOnlyWhatIsKept) {
  const Tensor logits = randn({9, n_}, 4);
  const LogitRules rules{.repetition_penalty = 2, .temperature = 0.7, .top_k = 5, .top_p = 0.9, .min_p = 0.1};
  const Tensor previous = below(GetParam(), {9, 3}, DType::Int64);
  const Tensor scores = filter_logits(logits, rules, previous);
  const Tensor weights = elementwise(Op::Exp, {scores});
  for (const Tensor& draws : {sample_logits(logits, rules, 5, previous), multinomial(weights, 1, 5)}) {
    for (int64_t row = 0; row < 9; ++row)
      EXPECT_GT(get(scores, {row, draws.data<int32_t>()[row]}).real(), -INFINITY);
  }
  EXPECT_EQ(values_of(sort(multinomial(full({n_}, 1), n_, 6))), values_of(arange(0, n_)));
}

INSTANTIATE_TEST_SUITE_P(Lengths, Stats, testing::Values(1, 2, 3, 4, 5, 8, 15, 16, 17, 48, 257, 5001));

TEST(Batching, BuildsInputs) {
  const std::array lines = {arange(1, 3), arange(4, 7)};
  EXPECT_EQ(values_of(one_hot(lines[0], 3)), (std::vector<double>{0, 1, 0, 0, 0, 1}));
  EXPECT_EQ(values_of(meshgrid(lines)[1]), (std::vector<double>{4, 4, 5, 5, 6, 6}));
  const auto [values, mask] = pad_sequences(lines, DType::Int64, 9, Side::Left);
  EXPECT_EQ(values_of(values), (std::vector<double>{9, 1, 2, 4, 5, 6}));
  EXPECT_EQ(values_of(mask), (std::vector<double>{0, 1, 1, 1, 1, 1}));
}

}  // namespace
}  // namespace tensorlane::stats
