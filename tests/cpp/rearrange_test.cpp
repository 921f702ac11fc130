// Gathering, joining and padding under the sanitizers, on extents around each vector path. Every expected
// element is worked out from its index.

#include <gtest/gtest.h>

#include <array>
#include <cstdint>

#include "core/error.h"
#include "core/views.h"
#include "ops/copy.h"
#include "ops/create.h"
#include "ops/element.h"
#include "ops/elementwise.h"
#include "ops/gather.h"
#include "ops/join.h"
#include "ops/pad_and_repeat.h"
#include "ops/random.h"
#include "ops/ranges.h"
#include "ops/scatter.h"
#include "ops/shifts.h"

namespace tensorlane {
namespace {

constexpr int64_t kRows = 3;
constexpr int64_t kModulus = 101;

template <class Expected>
void expect_matrix(const Tensor& t, int64_t rows, int64_t columns, const Expected& expected) {
  ASSERT_TRUE(t.shape() == (Shape{rows, columns}));
  const Tensor values = astype(t, DType::Int64);
  const int64_t* next = values.data<int64_t>();
  for (int64_t row = 0; row < rows; ++row) {
    for (int64_t column = 0; column < columns; ++column) {
      ASSERT_EQ(*next++, expected(row, column)) << "at " << row << ", " << column;
    }
  }
}

class Rearrange : public testing::TestWithParam<std::tuple<DType, int64_t, bool>> {
 protected:
  static int64_t columns() { return std::get<1>(GetParam()); }
  static int64_t at(int64_t row, int64_t column) { return (row * columns() + column) % kModulus; }

  // The matrix of at(), dense or as a reversed view.
  static Tensor source() {
    const Tensor values = elementwise(Op::Mod, {arange(0, kRows * columns()), kModulus});
    Tensor t = reshape(astype(values, std::get<0>(GetParam())), {kRows, columns()});
    if (!std::get<2>(GetParam())) return t;
    const Tensor reversed = clone(t.view(views::flip(t.info())));
    return reversed.view(views::flip(reversed.info()));
  }
};

TEST_P(Rearrange, TakesRowsAndColumns) {
  expect_matrix(take(source(), arange(-kRows, kRows), 0), 2 * kRows, columns(),
                [](int64_t row, int64_t column) { return at(row % kRows, column); });
  expect_matrix(take(source(), arange(columns() - 1, -1, -1), 1), kRows, columns(),
                [](int64_t row, int64_t column) { return at(row, columns() - 1 - column); });
}

TEST_P(Rearrange, PutsItselfBackwards) {
  const Tensor t = source();
  put_along_axis(t, reshape(arange(columns() - 1, -1, -1), {1, -1}), t);
  expect_matrix(t, kRows, columns(),
                [](int64_t row, int64_t column) { return at(row, columns() - 1 - column); });
}

TEST_P(Rearrange, CombinesRowsIntoOne) {
  const Tensor t = source();
  put(t, zeros({kRows}, DType::Int32), t, 0, Combine::Max);
  expect_matrix(t, kRows, columns(), [](int64_t row, int64_t column) {
    return row > 0 ? at(row, column) : std::max({at(0, column), at(1, column), at(2, column)});
  });
  put(t, arange(0, kRows), source(), 0);
  put(t, arange(0, columns()), full({}, 1, t.dtype()), 1, Combine::Add);
  expect_matrix(t, kRows, columns(), [](int64_t row, int64_t column) { return at(row, column) + 1; });
}

TEST_P(Rearrange, RollsAndWraps) {
  const auto behind = [](int64_t position, int64_t by, int64_t extent) {
    return (position + by * (extent - 1)) % extent;
  };
  expect_matrix(roll(source(), {1, 5}, Dims{0, 1}), kRows, columns(), [&](int64_t row, int64_t column) {
    return at(behind(row, 1, kRows), behind(column, 5, columns()));
  });
  expect_matrix(roll(source(), {7}), kRows, columns(), [&](int64_t row, int64_t column) {
    return at(0, behind(row * columns() + column, 7, kRows * columns()));
  });
  expect_matrix(pad(source(), {0, 9}, {0, 4}, PadMode::Wrap), kRows, columns() + 13,
                [&](int64_t row, int64_t column) { return at(row, behind(column, 9, columns())); });
}

TEST_P(Rearrange, KeepsTrianglesDiagonalsAndWindows) {
  const Tensor t = source();
  expect_matrix(triangle(t, Triangle::Upper, -1), kRows, columns(),
                [](int64_t row, int64_t column) { return column - row >= -1 ? at(row, column) : 0; });
  const Tensor windows = t.view(views::sliding_window(t.info(), 2, 1, 0));
  expect_matrix(windows.view(views::diagonal(windows.info(), 0, 0, 2)), columns(), 2,
                [](int64_t column, int64_t step) { return at(2 * step, column); });
}

TEST_P(Rearrange, FindsWhatIsNotZero) {
  const Tensor found = nonzero(source());
  const int64_t count = kRows * columns() - (kRows * columns() + kModulus - 1) / kModulus;
  expect_matrix(found, count, 2, [](int64_t i, int64_t axis) {
    const int64_t position = i + 1 + i / (kModulus - 1);
    return axis == 0 ? position / columns() : position % columns();
  });
}

TEST_P(Rearrange, JoinsTilesAndRepeats) {
  const auto twice = [](int64_t row, int64_t column) { return at(row % kRows, column % columns()); };
  expect_matrix(concat(std::array{source(), source()}, 1), kRows, 2 * columns(), twice);
  expect_matrix(tile(source(), {2, 3}), 2 * kRows, 3 * columns(), twice);
  expect_matrix(repeat(source(), arange(3, 4), 1), kRows, 3 * columns(),
                [](int64_t row, int64_t column) { return at(row, column / 3); });
}

TEST_P(Rearrange, ReflectsPastItsOwnWidth) {
  const auto reflect = [](int64_t position, int64_t extent) {
    const int64_t period = std::max<int64_t>(2 * extent - 2, 1);
    const int64_t phase = std::abs(position) % period;
    return std::min(phase, period - phase);
  };
  expect_matrix(pad(source(), {5, 20}, {6, 19}, PadMode::Reflect), kRows + 11, columns() + 39,
                [&](int64_t row, int64_t column) {
                  return at(reflect(row - 5, kRows), reflect(column - 20, columns()));
                });
}

INSTANTIATE_TEST_SUITE_P(Widths, Rearrange,
                         testing::Combine(testing::Values(DType::UInt8, DType::Int16, DType::Float32,
                                                          DType::Int64),
                                          testing::Values(1, 2, 3, 5, 16, 17, 257), testing::Bool()));

TEST(Take, RefusesTheLowestIndexWithoutOverflow) {
  EXPECT_THROW(take(arange(0, 3), arange(INT64_MIN, INT64_MIN + 1, 1, DType::Int64)), Error);
}

TEST(Arange, SpansTheWholeOfInt64) {
  const Tensor t = arange(INT64_MIN, INT64_MAX, INT64_MAX, DType::Int64);
  expect_matrix(reshape(t, {1, -1}), 1, 3, [](int64_t /*row*/, size_t i) {
    return std::array<int64_t, 3>{INT64_MIN, -1, INT64_MAX - 1}[i];
  });
}

TEST(Rand, EndsInsideABlock) {
  const Tensor whole = rand({16}, 1);
  for (int64_t count = 1; count < 16; ++count) {
    EXPECT_EQ(get(rand({count}, 1), {-1}).real(), get(whole, {count - 1}).real());
  }
}

}  // namespace
}  // namespace tensorlane
