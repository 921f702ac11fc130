// The layout rules that regroup elements or bytes rather than edit single axes.

#include "core/error.h"
#include "core/views.h"

namespace tensorlane::views {
namespace {

int64_t count_before(const Shape& shape, int axis) {
  return checked_count(Shape(std::span(shape.begin(), static_cast<size_t>(axis))));
}

// Parameters along an axis need a new axis of the same extent, with as many positions before it.
std::shared_ptr<const Quantization> reshaped_quantization(const TensorInfo& info, const Shape& shape) {
  if (!info.quantization || !info.quantization->axis) return info.quantization;
  const int along = *info.quantization->axis;
  auto moved = std::make_shared<Quantization>(*info.quantization);
  moved->axis = std::nullopt;
  for (int axis = 0; axis < shape.rank() && !moved->axis; ++axis) {
    if (shape[axis] == info.shape[along] && count_before(shape, axis) == count_before(info.shape, along)) {
      moved->axis = axis;
    }
  }
  if (!moved->axis && info.shape[along] != 1) {
    fail(ErrorCode::Shape,
         "shape {} is quantized along axis {}, which shape {} splits or merges; use dequantize() or "
         "bitcast('{}')",
         info.shape, along, shape, info.dtype);
  }
  return moved;
}

}  // namespace

Shape resolve_shape(const Shape& from, const Shape& shape) {
  Shape resolved = shape;
  int64_t* unknown = std::ranges::find(resolved, -1);
  if (std::ranges::count_if(shape, [](int64_t extent) { return extent < 0; }) >
      (unknown != resolved.end() ? 1 : 0)) {
    fail(ErrorCode::Shape, "shape {} may have one -1, and no other negative length", shape);
  }
  const int64_t size = checked_count(from);
  if (unknown != resolved.end()) {
    *unknown = 1;
    const int64_t known = checked_count(resolved);
    if (known == 0)
      fail(ErrorCode::Shape, "the -1 of shape {} could be anything beside a length of 0", shape);
    *unknown = size / known;
  }
  if (checked_count(resolved) != size) {
    fail(ErrorCode::Shape, "the {} elements of shape {} do not fill shape {}", size, from, shape);
  }
  return resolved;
}

std::optional<TensorInfo> reshape(const TensorInfo& info, const Shape& shape) {
  // Every path returns this object, which saves a copy of it.
  std::optional<TensorInfo> result = info;
  TensorInfo& view = *result;
  view.shape = resolve_shape(info.shape, shape);
  view.strides = row_major_strides(view.shape);
  view.keeps_strides = false;
  view.quantization = reshaped_quantization(info, view.shape);
  if (info.is_contiguous()) return result;

  // From the last axis: `left` elements, `stride` apart, are yet to be given to new axes. An old axis can
  // join them only if it continues their progression.
  int old_axis = info.rank();
  int64_t left = 1;
  int64_t stride = 1;
  for (int axis = view.rank() - 1; axis >= 0; --axis) {
    const int64_t extent = view.shape[axis];
    while (left % extent != 0) {
      if (info.shape[--old_axis] == 1) continue;
      if (left == 1) stride = info.strides[old_axis];
      if (info.strides[old_axis] != stride * left) {
        result.reset();
        return result;
      }
      left *= info.shape[old_axis];
    }
    view.strides[axis] = stride;
    stride *= extent;
    left /= extent;
  }
  return result;
}

Shape flattened_shape(const Shape& shape, int64_t first, int64_t last) {
  Shape merged = shape.empty() ? Shape{1} : shape;
  const int from = resolve_axis(first, merged.rank());
  const int to = resolve_axis(last, merged.rank());
  if (from > to) fail(ErrorCode::InvalidArgument, "the first axis {} comes after the last {}", first, last);
  for (int axis = to; axis > from; --axis) {
    merged[from] *= merged[axis];
    merged.erase(axis);
  }
  return merged;
}

TensorInfo bitcast(const TensorInfo& info, DType dtype) {
  if (info.dtype == DType::String || dtype == DType::String) {
    fail(ErrorCode::DType, "strings have no bits to reinterpret: got {} to {}", info.dtype, dtype);
  }
  TensorInfo view = info;
  view.dtype = dtype;
  view.quantization = nullptr;
  const int from_bits = bits_of(info.dtype);
  const int to_bits = bits_of(dtype);
  if (from_bits == to_bits) return view;

  const int last = info.rank() - 1;
  if (last < 0)
    fail(ErrorCode::Shape, "{} and {} differ in width, which needs a last axis", info.dtype, dtype);
  const bool dense_enough = is_packed(dtype)
                                ? info.is_contiguous()
                                : info.strides[last] == 1 || info.shape[last] == 1 || info.size() == 0;
  if (!dense_enough) {
    fail(ErrorCode::InvalidArgument,
         "{} and {} differ in width, which strides {} do not allow; use contiguous()", info.dtype, dtype,
         info.strides);
  }
  if (info.shape[last] * from_bits % to_bits != 0) {
    fail(ErrorCode::Shape, "the last axis of {} {} is no whole number of {}", info.dtype, info.shape, dtype);
  }
  const auto rescaled = [&](int64_t elements) {
    if (elements * from_bits % to_bits != 0 && info.size() > 0) {
      fail(ErrorCode::InvalidArgument, "the view is not aligned for {}; use clone()", dtype);
    }
    return elements * from_bits / to_bits;
  };
  view.shape[last] = rescaled(info.shape[last]);
  checked_count(view.shape);
  view.offset = rescaled(info.offset);
  view.strides = row_major_strides(view.shape);
  for (int axis = 0; axis < last && !info.is_contiguous(); ++axis) {
    if (info.shape[axis] > 1) view.strides[axis] = rescaled(info.strides[axis]);
  }
  return view;
}

}  // namespace tensorlane::views
