#include "ops/create.h"

#include <cstring>

#include "core/error.h"
#include "core/views.h"
#include "ops/copy.h"
#include "ops/element.h"
#include "ops/layout.h"

namespace tensorlane {

Tensor zeros(const Shape& shape, DType dtype) {
  Tensor t = Tensor::empty(dtype, shape);
  if (dtype == DType::NF4) {
    fill(t, 0);
  } else if (dtype != DType::String) {
    std::memset(t.bytes(), 0, t.storage().size());
  }
  return t;
}

Tensor full(const Shape& shape, const Scalar& value, DType dtype) {
  value.require_fits(dtype);
  Tensor t = Tensor::empty(dtype, shape);
  fill(t, value);
  return t;
}

Tensor full_like(const TensorInfo& info, const Scalar& value) {
  return laid_out(full(info.shape, value, info.dtype), info);
}

Tensor full_of_text(const TensorInfo& info, const Tensor& value) {
  return laid_out(clone(value.view(views::broadcast_to(value.info(), info.shape))), info);
}

Tensor zeros_for_array(DType dtype, int64_t length) {
  if (dtype == DType::String) fail(ErrorCode::DType, "strings have no typed array; use zeros() or tensor()");
  return zeros({length}, dtype);
}

// The strides of a broadcast view cannot be those of a tensor of its own.
LayoutSpec spec_for_new(const TensorInfo& info) {
  return spec_of(info.read_only ? reset_padding(info) : info);
}

DType natural_dtype(const Scalar& value) {
  return value.dtype() == DType::Float64 ? DType::Float32 : value.dtype();
}

void require_count(const Shape& shape, const Shape& given) {
  if (checked_count(shape) == checked_count(given)) return;
  fail(ErrorCode::Shape, "shape {} has {} elements, got {} values", shape, checked_count(shape),
       checked_count(given));
}

Scalar saturated(const Scalar& value, DType dtype) {
  if (is_float(dtype) || value.fits(dtype)) return value;
  ElementBits bits = encode_element(value, value.dtype());
  return item(astype(borrow_element(bits, value.dtype()), dtype, load_rule(dtype)));
}

// Values in one row fill the present shape, unless that is a row too. A nesting states its own.
Shape loaded_shape(const Tensor& t, const Shape& given) {
  return given.rank() > 1 || given.rank() == t.rank() ? given : t.shape();
}

void require_unambiguous(DType array, DType dtype) {
  const bool shows_bits = traits_of(dtype).carrier != dtype && dtype != DType::Bool;
  if (!shows_bits || (array != DType::UInt16 && array != DType::UInt8)) return;
  fail(ErrorCode::DType,
       "{} given for {} could be values or bits; use fromBytes() for bits, or astype() for values", array,
       dtype);
}

Shape shape_filling(const Tensor& bytes, DType dtype) {
  return {bytes.info().byte_size() * 8 / bits_of(dtype)};
}

Tensor from_bytes(const Tensor& bytes, const TensorInfo& info) {
  return wrap(info.dtype == DType::Bool ? astype(bytes, DType::Bool) : bytes, info);
}

Tensor view_bytes(const Tensor& bytes, DType dtype, const Shape& shape,
                  const std::optional<Dims>& byte_strides) {
  checked_count(shape);
  return wrap(bytes, describe({.dtype = dtype, .shape = shape, .byte_strides = byte_strides}));
}

}  // namespace tensorlane
