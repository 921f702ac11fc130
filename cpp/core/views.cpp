#include "core/views.h"

#include <bit>

#include "core/error.h"

namespace tensorlane::views {
namespace {

// Every rule but reshape and bitcast starts here, and then uses only the four edits below.
TensorInfo begin_view(const TensorInfo& info) {
  if (is_packed(info.dtype)) {
    fail(ErrorCode::DType, "dtype {} is packed, and its only view is reshape(); convert it with astype()",
         info.dtype);
  }
  return info;
}

// The axis along which the quantization parameters vary, or -1.
int quantized_axis(const TensorInfo& info) {
  return info.quantization ? info.quantization->axis.value_or(-1) : -1;
}

void move_quantized_axis(TensorInfo& info, std::optional<int> axis) {
  auto moved = std::make_shared<Quantization>(*info.quantization);
  moved->axis = axis;
  info.quantization = std::move(moved);
}

void narrow_quantization(TensorInfo& info, const Progression& picked) {
  auto narrowed = std::make_shared<Quantization>();
  narrowed->axis = info.quantization->axis;
  for (int64_t i = 0; i < picked.count; ++i)
    info.quantization->append_to(*narrowed, static_cast<size_t>(picked.first + i * picked.step));
  info.quantization = std::move(narrowed);
}

void narrow_axis(TensorInfo& info, int axis, const Progression& picked) {
  if (quantized_axis(info) == axis) narrow_quantization(info, picked);
  // An empty view keeps its offset, which so stays inside the storage.
  if (picked.count > 0 && info.size() > 0) info.offset += picked.first * info.strides[axis];
  info.shape[axis] = picked.count;
  info.strides[axis] *= picked.step;
}

void drop_unit_axis(TensorInfo& info, int axis) {
  if (const int along = quantized_axis(info); along >= axis) {
    move_quantized_axis(info, along == axis ? std::nullopt : std::optional(along - 1));
  }
  info.shape.erase(axis);
  info.strides.erase(axis);
}

void insert_unit_axis(TensorInfo& info, int axis) {
  const int64_t stride = axis < info.rank() ? info.strides[axis] * std::max<int64_t>(info.shape[axis], 1) : 1;
  if (quantized_axis(info) >= axis) move_quantized_axis(info, quantized_axis(info) + 1);
  info.shape.insert(axis, 1);
  info.strides.insert(axis, stride);
}

TensorInfo permuted(const TensorInfo& info, const Dims& order) {
  TensorInfo view = begin_view(info);
  for (int axis = 0; axis < info.rank(); ++axis) {
    const int from = resolve_axis(order[axis], info.rank());
    view.shape[axis] = info.shape[from];
    view.strides[axis] = info.strides[from];
    if (quantized_axis(info) == from) move_quantized_axis(view, axis);
  }
  return view;
}

Dims all_axes(int rank) {
  Dims axes;
  for (int axis = 0; axis < rank; ++axis) axes.push_back(axis);
  return axes;
}

bool has_axis(uint32_t mask, int axis) { return ((mask >> axis) & 1U) != 0; }

std::vector<TensorInfo> room_for_views(int64_t count) {
  constexpr int64_t kMaxViews = 1 << 20;
  if (count > kMaxViews)
    fail(ErrorCode::Limit, "{} views are too many for one call: the limit is {}", count, kMaxViews);
  std::vector<TensorInfo> views;
  views.reserve(static_cast<size_t>(count));
  return views;
}

}  // namespace

TensorInfo index(const TensorInfo& info, std::span<const IndexSpec> specs) {
  using Kind = IndexSpec::Kind;
  const auto count = [&](Kind kind) {
    return static_cast<int>(std::ranges::count(specs, kind, &IndexSpec::kind));
  };
  const int consumed = count(Kind::Position) + count(Kind::Range);
  if (consumed > info.rank())
    fail(ErrorCode::Index, "{} indices are too many for shape {}", consumed, info.shape);
  if (count(Kind::Ellipsis) > 1) fail(ErrorCode::Index, "an index can have only one '...'");

  // New axes come last, so that the rank never passes that of the result.
  TensorInfo view = begin_view(info);
  Dims new_axes;
  int axis = 0;
  int dropped = 0;
  for (const IndexSpec& spec : specs) {
    switch (spec.kind) {
      case Kind::Position:
        narrow_axis(view, axis, {resolve_index(spec.position, view.shape[axis], axis + dropped), 1, 1});
        drop_unit_axis(view, axis);
        ++dropped;
        break;
      case Kind::Range:
        narrow_axis(view, axis, resolve_slice(spec.range, view.shape[axis]));
        ++axis;
        break;
      case Kind::Ellipsis:
        axis += info.rank() - consumed;
        break;
      case Kind::NewAxis:
        new_axes.push_back(axis + new_axes.rank());
        break;
    }
  }
  for (const int64_t at : new_axes) insert_unit_axis(view, static_cast<int>(at));
  return view;
}

TensorInfo slice(const TensorInfo& info, int64_t axis, const Slice& range) {
  const int along = resolve_axis(axis, info.rank());
  TensorInfo view = begin_view(info);
  narrow_axis(view, along, resolve_slice(range, info.shape[along]));
  return view;
}

TensorInfo select(const TensorInfo& info, int64_t axis, int64_t position) {
  const int along = resolve_axis(axis, info.rank());
  TensorInfo view = begin_view(info);
  narrow_axis(view, along, {resolve_index(position, info.shape[along], along), 1, 1});
  drop_unit_axis(view, along);
  return view;
}

TensorInfo region(const TensorInfo& info, const Dims& begin, const Dims& end) {
  if (begin.rank() != info.rank() || end.rank() != info.rank()) {
    fail(ErrorCode::Shape, "begin {} and end {} need one entry for each axis of shape {}", begin, end,
         info.shape);
  }
  TensorInfo view = begin_view(info);
  for (int axis = 0; axis < info.rank(); ++axis) {
    const int64_t extent = info.shape[axis];
    const int64_t first = begin[axis] < 0 ? begin[axis] + extent : begin[axis];
    const int64_t stop = end[axis] < 0 ? end[axis] + extent : end[axis];
    if (first < 0 || first > stop || stop > extent) {
      fail(ErrorCode::Index, "the region from {} to {} does not lie inside shape {} on axis {}", begin, end,
           info.shape, axis);
    }
    narrow_axis(view, axis, {first, stop - first, 1});
  }
  view.keeps_strides = true;
  return view;
}

TensorInfo transpose(const TensorInfo& info, const std::optional<Dims>& axes) {
  if (!axes) {
    Dims reversed = all_axes(info.rank());
    std::ranges::reverse(reversed);
    return permuted(info, reversed);
  }
  if (std::popcount(resolve_axes(*axes, info.rank())) != info.rank()) {
    fail(ErrorCode::InvalidArgument, "axes {} must name each axis of shape {} once", *axes, info.shape);
  }
  return permuted(info, *axes);
}

TensorInfo move_axis(const TensorInfo& info, int64_t from, int64_t to) {
  const int moved = resolve_axis(from, info.rank());
  Dims order = all_axes(info.rank());
  order.erase(moved);
  order.insert(resolve_axis(to, info.rank()), moved);
  return permuted(info, order);
}

TensorInfo swap_axes(const TensorInfo& info, int64_t a, int64_t b) {
  Dims order = all_axes(info.rank());
  const int first = resolve_axis(a, info.rank());
  std::swap(order[first], order[resolve_axis(b, info.rank())]);
  return permuted(info, order);
}

TensorInfo diagonal(const TensorInfo& info, int64_t offset, int64_t row_axis, int64_t column_axis) {
  resolve_axes({row_axis, column_axis}, info.rank());
  const int rows = resolve_axis(row_axis, info.rank());
  const int columns = resolve_axis(column_axis, info.rank());
  TensorInfo view = slice(info, offset < 0 ? rows : columns, {std::abs(offset), {}});
  const int64_t length = std::min(view.shape[rows], view.shape[columns]);
  // The axis that has quantization parameters is the one to stay.
  const int kept = quantized_axis(info) == rows ? rows : columns;
  const int dropped = rows + columns - kept;
  narrow_axis(view, kept, {0, length, 1});
  view.strides[kept] += view.strides[dropped];
  drop_unit_axis(view, dropped);
  return move_axis(view, kept - (dropped < kept ? 1 : 0), -1);
}

TensorInfo sliding_window(const TensorInfo& info, int64_t size, int64_t step, int64_t axis) {
  const int along = resolve_axis(axis, info.rank());
  const int64_t extent = info.shape[along];
  if (size < 0 || size > extent || step < 1) {
    fail(ErrorCode::InvalidArgument,
         "size must be from 0 to {}, the length of axis {}, and step at least 1; got {} and {}", extent, axis,
         size, step);
  }
  if (quantized_axis(info) == along)
    fail(ErrorCode::DType, "the tensor is quantized along axis {}; use dequantize()", axis);
  TensorInfo view = begin_view(info);
  narrow_axis(view, along, {0, (extent - size) / step + 1, std::min(step, extent + 1)});
  view.shape.push_back(size);
  view.strides.push_back(info.strides[along]);
  checked_count(view.shape);
  view.read_only = true;
  return view;
}

TensorInfo squeeze(const TensorInfo& info, const std::optional<Dims>& axes) {
  const uint32_t named = axes ? resolve_axes(*axes, info.rank()) : ~0U;
  TensorInfo view = begin_view(info);
  for (int axis = info.rank() - 1; axis >= 0; --axis) {
    if (!has_axis(named, axis)) continue;
    if (info.shape[axis] == 1) {
      drop_unit_axis(view, axis);
    } else if (axes) {
      fail(ErrorCode::Shape, "axis {} of shape {} does not have length 1", axis, info.shape);
    }
  }
  return view;
}

TensorInfo expand_dims(const TensorInfo& info, const Dims& axes) {
  const int rank = info.rank() + axes.rank();
  const uint32_t named = resolve_axes(axes, rank);
  TensorInfo view = begin_view(info);
  for (int axis = 0; axis < rank; ++axis) {
    if (has_axis(named, axis)) insert_unit_axis(view, axis);
  }
  return view;
}

TensorInfo flip(const TensorInfo& info, const std::optional<Dims>& axes) {
  const uint32_t named = axes ? resolve_axes(*axes, info.rank()) : ~0U;
  TensorInfo view = begin_view(info);
  for (int axis = 0; axis < info.rank(); ++axis) {
    if (has_axis(named, axis)) narrow_axis(view, axis, resolve_slice({{}, {}, -1}, info.shape[axis]));
  }
  return view;
}

TensorInfo broadcast_to(const TensorInfo& info, const Shape& shape) {
  checked_count(shape);
  TensorInfo view = begin_view(info);
  while (view.rank() < shape.rank()) insert_unit_axis(view, 0);
  for (int axis = 0; axis < view.rank(); ++axis) {
    if (view.rank() == shape.rank() && view.shape[axis] == shape[axis]) continue;
    if (view.rank() > shape.rank() || view.shape[axis] != 1) {
      fail(ErrorCode::Shape, "shape {} does not broadcast to {}", info.shape, shape);
    }
    // The one pair of parameters on this axis serves every repeat.
    if (quantized_axis(view) == axis) move_quantized_axis(view, std::nullopt);
    narrow_axis(view, axis, {0, shape[axis], 0});
  }
  view.read_only = true;
  return view;
}

std::vector<TensorInfo> split(const TensorInfo& info, int64_t parts, int64_t axis) {
  const int64_t extent = info.shape[resolve_axis(axis, info.rank())];
  if (parts <= 0 || extent % parts != 0) {
    fail(ErrorCode::Shape, "axis {} of shape {} does not divide into {} equal parts", axis, info.shape,
         parts);
  }
  const int64_t length = extent / parts;
  std::vector<TensorInfo> pieces = room_for_views(parts);
  for (int64_t part = 0; part < parts; ++part) {
    pieces.push_back(slice(info, axis, {part * length, (part + 1) * length}));
  }
  return pieces;
}

std::vector<TensorInfo> split_at(const TensorInfo& info, std::span<const int64_t> positions, int64_t axis) {
  std::vector<TensorInfo> pieces = room_for_views(std::ssize(positions) + 1);
  int64_t start = 0;
  for (const int64_t stop : positions) {
    pieces.push_back(slice(info, axis, {start, stop}));
    start = stop;
  }
  pieces.push_back(slice(info, axis, {start, {}}));
  return pieces;
}

std::vector<TensorInfo> unstack(const TensorInfo& info, int64_t axis) {
  const int64_t extent = info.shape[resolve_axis(axis, info.rank())];
  std::vector<TensorInfo> pieces = room_for_views(extent);
  for (int64_t position = 0; position < extent; ++position) pieces.push_back(select(info, axis, position));
  return pieces;
}

}  // namespace tensorlane::views
