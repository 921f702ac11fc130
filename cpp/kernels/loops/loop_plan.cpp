#include "kernels/loops/loop_plan.h"

#include <cstdlib>

namespace tensorlane::kernels {
namespace {

int64_t steps_to_cover(int64_t extent, int64_t step) {
  return extent <= step ? 1 : (extent + step - 1) / step;
}

bool continues(const LoopAxis& inner, const LoopAxis& outer) {
  for (int k = 0; k < kMaxOperands; ++k) {
    if (outer.strides[k] != inner.strides[k] * inner.extent) return false;
  }
  return true;
}

}  // namespace

LoopPlan plan_loop(const Shape& shape, std::span<const Strided> operands) {
  LoopPlan plan;
  plan.operands = static_cast<int>(operands.size());
  for (int k = 0; k < plan.operands; ++k) plan.base[k] = operands[k].data;

  int count = 0;
  for (int from_end = 1; from_end <= shape.rank(); ++from_end) {
    LoopAxis axis{shape[shape.rank() - from_end], {}};
    if (axis.extent == 1) continue;
    for (int k = 0; k < plan.operands; ++k) {
      const Strided& operand = operands[k];
      const int own = operand.rank - from_end;
      if (own >= 0 && operand.shape[own] != 1) axis.strides[k] = operand.strides[own] * operand.width;
    }
    if (axis.strides[0] < 0) {
      for (int k = 0; k < plan.operands; ++k) {
        plan.base[k] += axis.strides[k] * (axis.extent - 1);
        axis.strides[k] = -axis.strides[k];
      }
    }
    int at = count++;
    for (; at > 0 && plan.axes[at - 1].strides[0] > axis.strides[0]; --at) plan.axes[at] = plan.axes[at - 1];
    plan.axes[at] = axis;
  }

  for (int i = 0; i < count; ++i) {
    if (plan.rank > 0 && continues(plan.axes[plan.rank - 1], plan.axes[i])) {
      plan.axes[plan.rank - 1].extent *= plan.axes[i].extent;
    } else {
      plan.axes[plan.rank++] = plan.axes[i];
    }
  }
  if (plan.rank == 0) {
    plan.axes[plan.rank++] = {1, {}};
    for (int k = 0; k < plan.operands; ++k) plan.axes[0].strides[k] = operands[k].width;
  }
  if (plan.rank == 1) plan.axes[plan.rank++] = {1, {}};
  return plan;
}

bool pair_transposed_axis(LoopPlan& plan) {
  for (int k = 1; k < plan.operands; ++k) {
    int closest = 0;
    for (int axis = 1; axis < plan.rank; ++axis) {
      const int64_t distance = std::abs(plan.axes[axis].strides[k]);
      if (distance != 0 && distance < std::abs(plan.axes[closest].strides[k])) closest = axis;
    }
    if (closest == 0) continue;
    for (; closest > 1; --closest) std::swap(plan.axes[closest], plan.axes[closest - 1]);
    return true;
  }
  return false;
}

void lengthen_rows(LoopPlan& plan) {
  constexpr int64_t kLeastArea = 32;
  if (plan.columns().extent * plan.rows().extent >= kLeastArea) return;
  for (int axis = 2; axis < plan.rank; ++axis) {
    if (plan.axes[axis].extent > plan.rows().extent) std::swap(plan.axes[axis], plan.axes[1]);
  }
}

int64_t count_tiles(const LoopPlan& plan, TileSize size) {
  int64_t count =
      steps_to_cover(plan.columns().extent, size.columns) * steps_to_cover(plan.rows().extent, size.rows);
  for (int axis = 2; axis < plan.rank; ++axis) count *= plan.axes[axis].extent;
  return count;
}

TileWalker::TileWalker(const LoopPlan& plan, TileSize size, int64_t first_tile)
    : plan_(plan), steps_{size.columns, size.rows}, pointers_(plan.base) {
  for (int axis = 0; first_tile > 0; ++axis) {
    const int64_t steps = steps_to_cover(plan.axes[axis].extent, step_on(axis));
    move(axis, first_tile % steps * step_on(axis));
    first_tile /= steps;
  }
}

void TileWalker::move(int axis, int64_t distance) {
  position_[axis] += distance;
  for (int k = 0; k < kMaxOperands; ++k) pointers_[k] += distance * plan_.axes[axis].strides[k];
}

void TileWalker::next() {
  for (int axis = 0; axis < plan_.rank; ++axis) {
    if (position_[axis] + step_on(axis) < plan_.axes[axis].extent) return move(axis, step_on(axis));
    move(axis, -position_[axis]);
  }
}

}  // namespace tensorlane::kernels
