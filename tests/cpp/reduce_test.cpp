// The tails of the reduction and math kernels, on inputs that end exactly where their heap blocks do.

#include "ops/reduce.h"

#include <gtest/gtest.h>

#include <cmath>
#include <numeric>
#include <vector>

#include "core/views.h"
#include "ops/copy.h"
#include "ops/elementwise.h"
#include "ops/equality.h"
#include "ops/normalization.h"

namespace tensorlane {
namespace {

// Around a vector, a group, a short line, a block and a tile.
constexpr std::array<int64_t, 15> kExtents = {1, 2, 3, 5, 15, 16, 17, 32, 33, 49, 65, 513, 545, 1030, 4095};
constexpr int64_t kMostElements = 20000;

std::vector<double> values_of(const Tensor& t) {
  const Tensor wide = astype(t, DType::Float64);
  return {wide.data<double>(), wide.data<double>() + wide.size()};
}

// Small whole numbers, whose sums are exact in any order.
class Matrix {
 public:
  Matrix(DType dtype, const Shape& shape)
      : bytes_(bytes_for(dtype, checked_count(shape))),
        tensor_(TensorInfo::dense(dtype, shape), Storage::borrow(bytes_.data(), bytes_.size())) {
    const Tensor source = Tensor::empty(DType::Int32, shape);
    uint32_t state = 1;
    std::generate_n(source.data<int32_t>(), source.size(),
                    [&] { return (state = state * 1664525 + 1013904223) >> 28; });
    assign(tensor_, astype(source, dtype));
  }
  const Tensor& tensor() const { return tensor_; }

 private:
  std::vector<std::byte> bytes_;
  Tensor tensor_;
};

using Line = std::vector<double>;

// What `of_line` appends for each line along `axis`, one line after the other.
template <class OfLine>
std::vector<double> by_lines(const Tensor& t, int axis, OfLine of_line) {
  const std::vector<double> values = values_of(t.view(views::move_axis(t.info(), axis, -1)));
  std::vector<double> results;
  for (auto at = values.begin(); at != values.end(); at += t.shape()[axis])
    of_line(Line(at, at + t.shape()[axis]), results);
  return results;
}

template <class OfLine>
void expect_lines(const Tensor& result, const Tensor& t, int axis, double tolerance, OfLine of_line) {
  const std::vector<double> actual = values_of(result.view(views::move_axis(result.info(), axis, -1)));
  const std::vector<double> expected = by_lines(t, axis, of_line);
  const auto is_near = [&](double a, double b) {
    return std::abs(a - b) <= tolerance * std::max(1.0, std::abs(b));
  };
  EXPECT_TRUE(std::ranges::equal(actual, expected, is_near));
}

double sum_of(const Line& line) { return std::accumulate(line.begin(), line.end(), 0.0); }

// Calls check(t, axis) on matrices of all those extents, forwards and backwards, and on short middle axes.
template <class Check>
void for_each_matrix(DType dtype, Check check) {
  for (const int64_t rows : kExtents) {
    for (const int64_t columns : kExtents) {
      if (rows * columns > kMostElements) continue;
      const Matrix matrix(dtype, {rows, columns});
      const Tensor& t = matrix.tensor();
      for (const int axis : {0, 1}) {
        SCOPED_TRACE(format("{} {}, axis {}", {dtype, t.shape(), axis}));
        check((rows + columns) % 3 == 0 ? t.view(views::flip(t.info())) : t, axis);
      }
    }
  }
  for (const int64_t bundle : {2, 3, 5, 17}) {
    const Matrix matrix(dtype, {97, 9, bundle});
    SCOPED_TRACE(format("{} {}, axis 1", {dtype, matrix.tensor().shape()}));
    check(matrix.tensor(), 1);
  }
}

class Tails : public testing::TestWithParam<DType> {};

TEST_P(Tails, Reductions) {
  for_each_matrix(GetParam(), [](const Tensor& t, int axis) {
    const auto expect = [&](Reduction kind, double tolerance, auto total_of) {
      SCOPED_TRACE(kReductionNames[static_cast<size_t>(kind)]);
      expect_lines(
          reduce(kind, t, Dims{axis}, {.keep_dims = true}), t, axis, tolerance,
          [&](const Line& line, Line& results) { results.push_back(static_cast<double>(total_of(line))); });
    };
    expect(Reduction::Sum, 0, sum_of);
    expect(Reduction::Min, 0, [](const Line& line) { return std::ranges::min(line); });
    expect(Reduction::ArgMax, 0,
           [](const Line& line) { return std::ranges::max_element(line) - line.begin(); });
    expect(Reduction::All, 0, [](const Line& line) { return std::ranges::count(line, 0) == 0; });
    expect(Reduction::Variance, 1e-7, [](const Line& line) {
      const auto count = static_cast<double>(line.size());
      return std::inner_product(line.begin(), line.end(), line.begin(), 0.0) / count -
             std::pow(sum_of(line) / count, 2);
    });
  });
}

TEST_P(Tails, RunningSumsAndSoftmax) {
  for_each_matrix(GetParam(), [](const Tensor& t, int axis) {
    expect_lines(cumsum(t, axis), t, axis, 0, [](const Line& line, Line& results) {
      std::partial_sum(line.begin(), line.end(), std::back_inserter(results));
    });
    const auto log_shares = [](const Line& line, Line& results) {
      double total = 0;
      for (const double x : line) total += std::exp(x);
      for (const double x : line) results.push_back(x - std::log(total));
    };
    expect_lines(log_softmax(t, {axis}), t, axis, 1e-6, log_shares);
    expect_lines(elementwise(Op::Log, {softmax(t, {axis})}), t, axis, 1e-6, log_shares);
  });
}

INSTANTIATE_TEST_SUITE_P(DTypes, Tails, testing::Values(DType::UInt8, DType::Float32, DType::Float64),
                         [](const auto& test) { return std::string(name_of(test.param)); });

TEST(MathTails, AgreeWithTheCLibrary) {
  const std::pair<Op, double (*)(double)> functions[] = {
      {Op::Exp, std::exp}, {Op::Expm1, std::expm1}, {Op::Log1p, std::log1p}, {Op::Sin, std::sin},
      {Op::Cos, std::cos}, {Op::Tanh, std::tanh},   {Op::Erf, std::erf}};
  for (const DType dtype : {DType::Float32, DType::Float64}) {
    for (const int64_t length : kExtents) {
      const Matrix vector(dtype, {length});
      for (const auto& [op, function] : functions) {
        SCOPED_TRACE(format("{} of {} {}", {kernels::traits_of(op).name, length, dtype}));
        expect_lines(elementwise(op, {vector.tensor()}), vector.tensor(), 0,
                     dtype == DType::Float32 ? 4e-7 : 1e-15, [&](const Line& line, Line& results) {
                       std::ranges::transform(line, std::back_inserter(results), function);
                     });
      }
      EXPECT_TRUE(all_close(elementwise(Op::Pow, {vector.tensor(), 1}), vector.tensor(), {0, 0}));
    }
  }
}

}  // namespace
}  // namespace tensorlane
