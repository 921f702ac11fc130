#pragma once

// Runs several elementwise kernels on one tile of their result after another, so that what passes between
// them stays in the cache. Each is given to map() as it would be alone, and so computes the same bits.

#include <array>
#include <atomic>
#include <span>

#include "kernels/loops/map.h"

namespace tensorlane::kernels {

struct TileStep {
  MapTask task;
  Shape shape;  // Of the whole result's rank. An extent is the result's, or 1.
  size_t operand_count;
  // One in scratch points at the first thread's, and stays there from tile to tile.
  std::array<MapOperand, kMaxOperands> operands;
  std::array<bool, kMaxOperands> is_scratch;
  // If set, the step makes bools in dense scratch, and this is raised if any is true.
  std::atomic<bool>* found;
};

struct Tiling {
  Shape whole;
  Shape tile;
  size_t scratch_per_thread;  // In bytes.
};

void run_tiles(const Tiling& tiling, std::span<const TileStep> steps);

}  // namespace tensorlane::kernels
