#pragma once

// Layout rules: pure functions from one TensorInfo to another over the same storage.

#include <optional>
#include <span>
#include <vector>

#include "core/index_spec.h"
#include "core/tensor_info.h"

namespace tensorlane::views {

// NumPy's basic indexing.
TensorInfo index(const TensorInfo& info, std::span<const IndexSpec> specs);

TensorInfo slice(const TensorInfo& info, int64_t axis, const Slice& range);

// Position `position` of `axis`, without that axis.
TensorInfo select(const TensorInfo& info, int64_t axis, int64_t position);

// [begin, end) on every axis. Unlike a slice, a region that leaves the tensor is refused.
TensorInfo region(const TensorInfo& info, const Dims& begin, const Dims& end);

// Without `axes`, reverses them.
TensorInfo transpose(const TensorInfo& info, const std::optional<Dims>& axes = std::nullopt);

TensorInfo move_axis(const TensorInfo& info, int64_t from, int64_t to);

TensorInfo swap_axes(const TensorInfo& info, int64_t a, int64_t b);

// Drops the two axes, and adds a last one along their diagonal, which lies above the main one if positive.
TensorInfo diagonal(const TensorInfo& info, int64_t offset, int64_t row_axis, int64_t column_axis);

// Windows that start `step` apart on `axis`, with their elements on a new last axis. It is read-only.
TensorInfo sliding_window(const TensorInfo& info, int64_t size, int64_t step, int64_t axis);

// Without `axes`, drops every axis of extent 1.
TensorInfo squeeze(const TensorInfo& info, const std::optional<Dims>& axes = std::nullopt);

// `axes` are positions in the result.
TensorInfo expand_dims(const TensorInfo& info, const Dims& axes);

// Without `axes`, flips all.
TensorInfo flip(const TensorInfo& info, const std::optional<Dims>& axes = std::nullopt);

// The result is read-only.
TensorInfo broadcast_to(const TensorInfo& info, const Shape& shape);

// `shape` with its -1, if it has one, worked out. Refuses another element count.
Shape resolve_shape(const Shape& from, const Shape& shape);

// None if no strides can express the resolved `shape`.
std::optional<TensorInfo> reshape(const TensorInfo& info, const Shape& shape);

// `shape` with the axes from `first` to `last`, inclusive, merged.
Shape flattened_shape(const Shape& shape, int64_t first, int64_t last);

// The same bytes as another dtype. With another width, the last axis must be dense, and its extent changes.
TensorInfo bitcast(const TensorInfo& info, DType dtype);

// Into equal parts, or before each of the positions.
std::vector<TensorInfo> split(const TensorInfo& info, int64_t parts, int64_t axis);
std::vector<TensorInfo> split_at(const TensorInfo& info, std::span<const int64_t> positions, int64_t axis);

std::vector<TensorInfo> unstack(const TensorInfo& info, int64_t axis);

}  // namespace tensorlane::views
