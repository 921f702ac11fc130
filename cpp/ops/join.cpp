#include "ops/join.h"

#include <vector>

#include "core/error.h"
#include "core/views.h"
#include "kernels/rearrange/copy.h"
#include "ops/element_words.h"
#include "ops/map.h"
#include "ops/strings.h"

namespace tensorlane {
namespace {

void require_some(std::span<const Tensor> parts) {
  if (parts.empty()) fail(ErrorCode::InvalidArgument, "the list is empty; it needs a tensor at least");
}

Shape joined_shape(std::span<const Tensor> parts, int axis) {
  Shape shape = parts[0].shape();
  shape[axis] = 0;
  for (const Tensor& part : parts) {
    Shape expected = shape;
    expected[axis] = part.shape()[axis];
    if (part.shape() != expected) {
      fail(ErrorCode::Shape, "shapes {} and {} (entry {}) may differ on axis {} only", parts[0].shape(),
           part.shape(), &part - parts.data(), axis);
    }
    shape[axis] += expected[axis];
    checked_count(shape);
  }
  return shape;
}

DType joined_dtype(std::span<const Tensor> parts) {
  // A float takes in integers that have no common dtype among themselves, in whatever order they come.
  DType common = parts[0].dtype();
  for (const Tensor& part : parts) {
    if (is_float(part.dtype())) common = part.dtype();
  }
  for (const Tensor& part : parts) {
    require_movable(part.dtype());
    if (part.dtype() == common) continue;
    part.require_unquantized();
    if (!is_computable(part.dtype()) || !is_computable(common)) {
      fail(ErrorCode::DType, "{} and {} have no common dtype; convert one with astype()", common,
           part.dtype());
    }
    common = promote(common, part.dtype());
  }
  return common;
}

std::shared_ptr<const Quantization> joined_quantization(std::span<const Tensor> parts, int axis) {
  const std::shared_ptr<const Quantization>& first = parts[0].info().quantization;
  const std::shared_ptr<Quantization> joined =
      first && first->axis == axis ? std::make_shared<Quantization>() : nullptr;
  for (const Tensor& part : parts) {
    const std::shared_ptr<const Quantization>& own = part.info().quantization;
    if (joined && own && own->axis == axis) {
      joined->axis = axis;
      for (const float scale : own->scales) joined->scales.push_back(scale);
      for (const int64_t zero_point : own->zero_points) joined->zero_points.push_back(zero_point);
    } else if (!same_quantization(first, own)) {
      fail(
          ErrorCode::DType,
          "entries 0 and {} differ in quantization; use dequantize() for their real values, or bitcast() for "
          "the stored ones",
          &part - parts.data());
    }
  }
  return joined ? joined : first;
}

void write_converted(const Tensor& to, const Tensor& from) {
  if (to.dtype() == from.dtype()) return kernels::copy_strided(to.shape(), strided(to), strided(from));
  const kernels::Converter converter(from.dtype(), to.dtype());
  map_into(to, to.dtype(), {kernels::convert_kernel, &converter},
           std::array{MapInput{&from, from.dtype(), from.dtype()}});
}

}  // namespace

Tensor concat(std::span<const Tensor> parts, int64_t axis) {
  require_some(parts);
  if (parts[0].rank() == 0) fail(ErrorCode::Shape, "shape [] has no axis to join along; use stack()");
  const int along = resolve_axis(axis, parts[0].rank());
  const Shape shape = joined_shape(parts, along);
  std::shared_ptr<const Quantization> quantization = joined_quantization(parts, along);
  const DType dtype = joined_dtype(parts);

  const bool is_text = dtype == DType::String;
  StringIds ids;
  const Tensor result = Tensor::empty(is_text ? DType::UInt32 : dtype, shape);
  int64_t start = 0;
  for (const Tensor& part : parts) {
    const int64_t stop = start + part.shape()[along];
    write_converted(result.view(views::slice(result.info(), along, {start, stop})),
                    is_text ? ids.encode(part) : part);
    start = stop;
  }
  return is_text ? ids.decode(result) : result.with_quantization(std::move(quantization));
}

Tensor stack(std::span<const Tensor> parts, int64_t axis) {
  require_some(parts);
  std::vector<Tensor> slabs;
  slabs.reserve(parts.size());
  for (const Tensor& part : parts) {
    if (part.shape() != parts[0].shape()) {
      fail(ErrorCode::Shape, "shapes {} and {} (entry {}) must be equal", parts[0].shape(), part.shape(),
           slabs.size());
    }
    slabs.push_back(part.view(views::expand_dims(part.info(), {axis})));
  }
  return concat(slabs, axis);
}

}  // namespace tensorlane
