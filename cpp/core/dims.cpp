#include "core/dims.h"

#include "core/error.h"

namespace tensorlane {

Dims::Dims(std::span<const int64_t> values) {
  if (values.size() > kMaxRank) refuse_rank(static_cast<int64_t>(values.size()));
  for (const int64_t value : values) values_[rank_++] = value;
}

Dims Dims::filled(int rank, int64_t value) {
  Dims dims;
  for (int axis = 0; axis < rank; ++axis) dims.push_back(value);
  return dims;
}

void Dims::insert(int axis, int64_t value) {
  push_back(0);
  for (int i = rank_ - 1; i > axis; --i) values_[i] = values_[i - 1];
  values_[axis] = value;
}

void Dims::erase(int axis) {
  --rank_;
  for (int i = axis; i < rank_; ++i) values_[i] = values_[i + 1];
}

void Dims::refuse_rank(int64_t rank) {
  fail(ErrorCode::Shape, "{} axes are too many: the highest rank is {}", rank, kMaxRank);
}

int64_t checked_count(const Shape& shape) {
  int64_t count = 1;
  bool has_zero = false;
  for (const int64_t extent : shape) {
    if (extent < 0) fail(ErrorCode::Shape, "shape {} has a negative length", shape);
    has_zero |= extent == 0;
    // The product in double cannot wrap, and is exact up to the limit.
    const double product = static_cast<double>(count) * static_cast<double>(std::max<int64_t>(extent, 1));
    if (product > static_cast<double>(kMaxCount)) {
      fail(ErrorCode::Limit, "the size of shape {} overflows: the limit is 2^53 - 1 elements", shape);
    }
    count *= std::max<int64_t>(extent, 1);
  }
  return has_zero ? 0 : count;
}

Dims row_major_strides(const Shape& shape) {
  Dims strides = shape;
  int64_t stride = 1;
  for (int axis = shape.rank() - 1; axis >= 0; --axis) {
    strides[axis] = stride;
    stride *= std::max<int64_t>(shape[axis], 1);
  }
  return strides;
}

Shape broadcast_shapes(const Shape& a, const Shape& b) {
  const Shape& shorter = a.rank() < b.rank() ? a : b;
  Shape result = a.rank() < b.rank() ? b : a;
  const int lead = result.rank() - shorter.rank();
  for (int axis = 0; axis < shorter.rank(); ++axis) {
    int64_t& extent = result[lead + axis];
    if (extent == 1) {
      extent = shorter[axis];
    } else if (shorter[axis] != 1 && shorter[axis] != extent) {
      fail(ErrorCode::Shape,
           "shapes {} and {} do not broadcast: counted from the end, lengths must be equal or 1", a, b);
    }
  }
  return result;
}

Dims index_at(int64_t position, const Shape& shape) {
  Dims index = shape;
  for (int axis = shape.rank() - 1; axis >= 0; position /= shape[axis--])
    index[axis] = position % shape[axis];
  return index;
}

int resolve_axis(int64_t axis, int rank) {
  if (axis < -rank || axis >= rank) fail(ErrorCode::Index, "axis {} is out of range for rank {}", axis, rank);
  return static_cast<int>(axis < 0 ? axis + rank : axis);
}

uint32_t resolve_axes(const Dims& axes, int rank) {
  uint32_t mask = 0;
  for (const int64_t axis : axes) {
    const uint32_t bit = 1U << resolve_axis(axis, rank);
    if ((mask & bit) != 0) fail(ErrorCode::InvalidArgument, "axis {} is repeated in {}", axis, axes);
    mask |= bit;
  }
  return mask;
}

int64_t resolve_index(int64_t index, int64_t extent, int axis) {
  if (index < -extent || index >= extent) {
    fail(ErrorCode::Index, "index {} is out of range for axis {} of length {}", index, axis, extent);
  }
  return index < 0 ? index + extent : index;
}

}  // namespace tensorlane
