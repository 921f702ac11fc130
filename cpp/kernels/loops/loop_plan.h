#pragma once

// The loop planner: turns operands of one shape and any strides into as few nested loops as possible, and
// walks them in two-dimensional tiles. It knows no element type, so it is compiled once.

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "core/dims.h"

namespace tensorlane::kernels {

inline constexpr int kMaxOperands = 4;

// Elements in memory. `strides` count elements, and line up with the last `rank` axes of the loop, whose
// other axes repeat the operand, as do its axes of extent 1.
struct Strided {
  std::byte* data;
  int width;
  int rank;
  const int64_t* shape;
  const int64_t* strides;
};

struct LoopAxis {
  int64_t extent;
  std::array<int64_t, kMaxOperands> strides;  // In bytes.
};

using Pointers = std::array<std::byte*, kMaxOperands>;

// axes[0] is the innermost loop. There are at least two axes: columns, then rows.
struct LoopPlan {
  int operands = 0;
  int rank = 0;
  Pointers base{};
  std::array<LoopAxis, kMaxRank> axes;

  const LoopAxis& columns() const { return axes[0]; }
  const LoopAxis& rows() const { return axes[1]; }
};

// Drops axes of extent 1, orders and directs the rest so that the first operand is walked forwards in memory,
// and merges neighbours whose strides chain in every operand. The shape must not be empty of elements.
LoopPlan plan_loop(const Shape& shape, std::span<const Strided> operands);

// If an operand lies closer together along some other axis than along the columns, as a transposed one does,
// makes that axis the rows, so that a square tile uses whole cache lines of both. Returns whether it did.
bool pair_transposed_axis(LoopPlan& plan);

// If columns and rows hold only a few elements together, as in [n, 2, 3], makes the longest other axis the
// rows, so that a tile is worth its overhead.
void lengthen_rows(LoopPlan& plan);

struct TileSize {
  int64_t rows;
  int64_t columns;
};

int64_t count_tiles(const LoopPlan& plan, TileSize size);

// Visits the tiles of a plan in order, from any one of them. Tiles on the far edges are smaller.
class TileWalker {
 public:
  TileWalker(const LoopPlan& plan, TileSize size, int64_t first_tile);

  const Pointers& pointers() const { return pointers_; }
  size_t rows() const { return left_on(1); }
  size_t columns() const { return left_on(0); }
  void next();

 private:
  int64_t step_on(int axis) const { return axis < 2 ? steps_[axis] : 1; }
  size_t left_on(int axis) const {
    return static_cast<size_t>(std::min(steps_[axis], plan_.axes[axis].extent - position_[axis]));
  }
  void move(int axis, int64_t distance);

  const LoopPlan& plan_;
  std::array<int64_t, 2> steps_;
  std::array<int64_t, kMaxRank> position_{};
  Pointers pointers_;
};

}  // namespace tensorlane::kernels
