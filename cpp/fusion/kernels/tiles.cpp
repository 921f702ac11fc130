#include "fusion/kernels/tiles.h"

#include <cstring>

#include "kernels/threads/parallel.h"

namespace tensorlane::kernels {
namespace {

int64_t tiles_along(const Tiling& tiling, int axis) {
  return (tiling.whole[axis] + tiling.tile[axis] - 1) / tiling.tile[axis];
}

// From an operand's first element to the one at `corner` of the result, in bytes.
int64_t offset_to(const Strided& memory, const Dims& corner) {
  const int skipped = corner.rank() - memory.rank;
  int64_t offset = 0;
  for (int axis = 0; axis < memory.rank; ++axis) {
    if (memory.shape[axis] != 1) offset += corner[skipped + axis] * memory.strides[axis];
  }
  return offset * memory.width;
}

void run_step(const TileStep& step, const Tiling& tiling, const Dims& corner, int thread) {
  Shape shape = step.shape;
  size_t area = 1;
  for (int axis = 0; axis < shape.rank(); ++axis) {
    if (shape[axis] == 1) continue;
    shape[axis] = std::min(tiling.tile[axis], shape[axis] - corner[axis]);
    area *= tiling.tile[axis];
  }
  std::array<MapOperand, kMaxOperands> operands = step.operands;
  for (size_t k = 0; k < step.operand_count; ++k) {
    Strided& memory = operands[k].memory;
    memory.data += step.is_scratch[k] ? static_cast<int64_t>(thread * tiling.scratch_per_thread)
                                      : offset_to(memory, corner);
  }
  std::byte* result = operands[0].memory.data;
  // A tile on an edge leaves gaps.
  if (step.found != nullptr) std::memset(result, 0, area);
  map(step.task, shape, std::span(operands).first(step.operand_count));
  if (step.found != nullptr && std::memchr(result, 1, area) != nullptr) *step.found = true;
}

}  // namespace

void run_tiles(const Tiling& tiling, std::span<const TileStep> steps) {
  int64_t count = 1;
  int64_t area = 1;
  int64_t cost = 0;
  for (int axis = 0; axis < tiling.whole.rank(); ++axis) {
    count *= tiles_along(tiling, axis);
    area *= tiling.tile[axis];
  }
  for (const TileStep& step : steps) cost += step.task.cost;

  parallel_for(count, grain_for(area * cost), [&](int64_t begin, int64_t end, int thread) {
    Dims corner = tiling.whole;
    for (int64_t tile = begin; tile < end; ++tile) {
      int64_t rest = tile;
      for (int axis = corner.rank() - 1; axis >= 0; --axis) {
        corner[axis] = rest % tiles_along(tiling, axis) * tiling.tile[axis];
        rest /= tiles_along(tiling, axis);
      }
      for (const TileStep& step : steps) run_step(step, tiling, corner, thread);
    }
  });
}

}  // namespace tensorlane::kernels
