// The copy and map drivers against an element-by-element loop, on random layouts. Each buffer is exactly as
// large as its layout reaches, so AddressSanitizer sees a vector that strays by one byte.

#include <gtest/gtest.h>

#include <cstring>
#include <numeric>
#include <random>
#include <vector>

#include "kernels/loops/map.h"
#include "kernels/rearrange/copy.h"

namespace tensorlane::kernels {
namespace {

using Engine = std::mt19937;

int64_t pick(Engine& engine, std::initializer_list<int64_t> choices) {
  return std::data(choices)[engine() % choices.size()];
}

Shape random_shape(Engine& engine) {
  for (;;) {
    Shape shape;
    for (auto rank = engine() % 5; rank > 0; --rank) {
      shape.push_back(pick(engine, {1, 2, 3, 4, 5, 15, 16, 17, 33, 64, 67, 130, 256, 2100}));
    }
    if (checked_count(shape) <= 40000) return shape;
  }
}

// Random bytes under a layout that is permuted, stepped, reversed, padded and, for an input, broadcast.
class Operand {
 public:
  Operand(Engine& engine, const Shape& shape, int width, bool may_repeat)
      : shape_(shape), strides_(shape), width_(width) {
    std::vector<int> order(shape.rank());
    std::iota(order.rbegin(), order.rend(), 0);
    if (engine() % 2 == 0) std::ranges::shuffle(order, engine);
    int64_t stride = 1;
    int64_t span = 1;
    for (const int axis : order) {
      const int64_t step = pick(engine, {1, 1, 1, 1, 1, -1, 2, 3, -2, 4, may_repeat ? 0 : 1});
      strides_[axis] = stride * step;
      const int64_t reach = std::abs(strides_[axis]) * (shape[axis] - 1);
      span += reach;
      if (step < 0) first_ += reach;
      if (step != 0) stride = span + pick(engine, {0, 0, 0, 3});
    }
    bytes.resize(span * width);
    std::ranges::generate(bytes, [&] { return static_cast<std::byte>(engine()); });
  }

  Strided strided() {
    return {&bytes[first_ * width_], width_, shape_.rank(), shape_.begin(), strides_.begin()};
  }

  std::byte* at(int64_t position) {
    int64_t offset = first_;
    for (int axis = shape_.rank() - 1; axis >= 0; position /= shape_[axis--]) {
      offset += position % shape_[axis] * strides_[axis];
    }
    return &bytes[offset * width_];
  }

  template <class T>
  T read(int64_t position) {
    T value;
    std::memcpy(&value, at(position), sizeof(T));
    return value;
  }

  std::vector<std::byte> bytes;

 private:
  Shape shape_;
  Dims strides_;
  int width_;
  int64_t first_ = 0;
};

TEST(CopyStrided, MovesEachElementAndNothingBetweenThem) {
  for (unsigned seed = 0; seed < 1200; ++seed) {
    Engine engine(seed);
    const Shape shape = random_shape(engine);
    const auto width = static_cast<int>(pick(engine, {1, 2, 4, 8}));
    Operand from(engine, shape, width, true);
    Operand to(engine, shape, width, false);
    Operand expected = to;
    for (int64_t i = checked_count(shape) - 1; i >= 0; --i) std::memcpy(expected.at(i), from.at(i), width);
    copy_strided(shape, to.strided(), from.strided());
    ASSERT_TRUE(to.bytes == expected.bytes) << "seed " << seed;
  }
}

void exclusive_or(const MapRun& run) {
  constexpr size_t kGroupBytes = kGroup * sizeof(int32_t);
  for (size_t group = 0; group < run.groups; ++group) {
    for (size_t at = 0; at < kGroupBytes; ++at) {
      run.out[group * kGroupBytes + at] =
          run.in[0][group * run.advance[0] + at] ^ run.in[1][group * run.advance[1] + at];
    }
  }
}

// The kernel works on int32, and the second input is narrower. So is the output, if `Out` is.
template <class Out>
void expect_map_agrees(unsigned seed) {
  Engine engine(seed);
  const Shape shape = random_shape(engine);
  Operand left(engine, shape, 4, true);
  Operand right(engine, shape, 1, true);
  Operand out(engine, shape, sizeof(Out), false);
  Operand expected = out;
  for (int64_t i = checked_count(shape) - 1; i >= 0; --i) {
    const auto value = static_cast<Out>(left.read<int32_t>(i) ^ right.read<uint8_t>(i));
    std::memcpy(expected.at(i), &value, sizeof(Out));
  }
  const std::array<MapOperand, 3> operands = {{{out.strided(), 4, Converter(DType::Int32, dtype_of<Out>())},
                                               {left.strided(), 4, Converter()},
                                               {right.strided(), 4, Converter(DType::UInt8, DType::Int32)}}};
  map({exclusive_or}, shape, operands);
  EXPECT_TRUE(out.bytes == expected.bytes) << "seed " << seed;
}

TEST(Map, StagesAnyLayoutAndDType) {
  for (unsigned seed = 0; seed < 600; seed += 2) {
    expect_map_agrees<int32_t>(seed);
    expect_map_agrees<int16_t>(seed + 1);
  }
}

TEST(PlanLoop, MergesAxesThatChainInEveryOperand) {
  const Shape shape = {4, 5, 6};
  const Dims dense = {30, 6, 1};
  const Dims repeated_row = {0, 0, 1};
  const auto operand = [&](const Dims& strides) {
    return Strided{nullptr, 4, 3, shape.begin(), strides.begin()};
  };

  const LoopPlan flat = plan_loop(shape, std::array{operand(dense), operand(dense)});
  EXPECT_EQ(flat.columns().extent, 120);
  const LoopPlan by_rows = plan_loop(shape, std::array{operand(dense), operand(repeated_row)});
  EXPECT_EQ(by_rows.rank, 2);
  EXPECT_EQ(by_rows.columns().extent, 6);
  EXPECT_EQ(by_rows.rows().extent, 20);
}

}  // namespace
}  // namespace tensorlane::kernels
