#include "ops/element.h"

#include <bit>
#include <cstring>

#include "core/error.h"
#include "core/views.h"
#include "kernels/convert/convert.h"
#include "kernels/convert/packed.h"

namespace tensorlane {
namespace {

template <class T>
T read_as(const void* element, DType dtype) {
  T value{};
  if (dtype == dtype_of<T>()) {
    std::memcpy(&value, element, sizeof(T));
  } else {
    kernels::Converter(dtype, dtype_of<T>())(&value, element, 1);
  }
  return value;
}

// Zeros around the bits of one packed element, which stands first in its byte.
std::byte lone_element(uint8_t code, DType dtype) {
  std::byte byte{};
  kernels::write_code(&byte, 0, dtype, code);
  return byte;
}

Dims index_at(const Shape& shape, int64_t position) {
  const int64_t size = checked_count(shape);
  if (position < 0 || position >= size) {
    fail(ErrorCode::Index, "flat index {} is out of range for the {} elements of shape {}", position, size,
         shape);
  }
  Dims index = shape;
  for (int axis = shape.rank() - 1; axis >= 0; --axis) {
    index[axis] = position % shape[axis];
    position /= shape[axis];
  }
  return index;
}

std::byte packed_element(const Tensor& t, const Dims& index) {
  return lone_element(kernels::read_code(t.storage().data(), t.info().offset_of(index), t.dtype()),
                      t.dtype());
}

}  // namespace

ElementBits encode_element(const Scalar& value, DType dtype) {
  value.require_fits(dtype);
  if (is_packed(dtype)) {
    const auto code =
        is_float(dtype) ? kernels::nf4_code(value.real()) : static_cast<uint8_t>(value.integer_bits());
    return static_cast<ElementBits>(lone_element(code, dtype));
  }
  if (!is_float(dtype)) return value.integer_bits();
  const bool is_real = value.dtype() == DType::Float64;
  if (is_real && dtype == DType::Float32) return std::bit_cast<uint32_t>(static_cast<float>(value.real()));
  const ElementBits given = is_real ? std::bit_cast<ElementBits>(value.real()) : value.integer_bits();
  ElementBits bits = 0;
  kernels::Converter(value.dtype(), dtype)(&bits, &given, 1);
  return bits;
}

Scalar decode_element(const void* element, DType dtype) {
  if (is_packed(dtype)) {
    const int code = kernels::read_code(static_cast<const std::byte*>(element), 0, dtype);
    if (is_float(dtype)) return kernels::nf4_value(static_cast<uint8_t>(code));
    return static_cast<double>(is_signed(dtype) && code >= 8 ? code - 16 : code);
  }
  switch (dtype) {
    case DType::String:
      fail(ErrorCode::DType, "a string is no number");
    case DType::Bool:
      return *static_cast<const uint8_t*>(element) != 0;
    case DType::Int64:
      return read_as<int64_t>(element, dtype);
    case DType::UInt64:
      return read_as<uint64_t>(element, dtype);
    case DType::Float64:
    case DType::UInt32:
      return read_as<double>(element, dtype);
    default:
      return is_float(dtype) ? read_as<float>(element, dtype)
                             : static_cast<double>(read_as<int32_t>(element, dtype));
  }
}

Tensor borrow_element(ElementBits& bits, DType dtype) {
  TensorInfo info;
  info.dtype = dtype;
  return {std::move(info), Storage::borrow(&bits, sizeof(bits))};
}

Scalar get(const Tensor& t, const Dims& index) {
  if (is_packed(t.dtype())) {
    const std::byte element = packed_element(t, index);
    return decode_element(&element, t.dtype());
  }
  return decode_element(t.storage().data() + t.info().offset_of(index) * width_of(t.dtype()), t.dtype());
}

void set(const Tensor& t, const Dims& index, const Scalar& value) {
  t.require_writable();
  const DType dtype = t.dtype();
  const ElementBits bits = encode_element(value, dtype);
  const int64_t position = t.info().offset_of(index);
  if (is_packed(dtype)) {
    const auto element = static_cast<std::byte>(bits);
    kernels::write_code(t.storage().data(), position, dtype, kernels::read_code(&element, 0, dtype));
  } else {
    std::memcpy(t.storage().data() + position * width_of(dtype), &bits, width_of(dtype));
  }
}

Tensor element_at(const Tensor& t, int64_t position) {
  const Dims index = index_at(t.shape(), position);
  TensorInfo element = t.info();
  // A packed element has no address, so its rank is dropped as for bytes, and it is copied.
  if (is_packed(t.dtype())) element.dtype = DType::UInt8;
  for (const int64_t entry : index) element = views::select(element, 0, entry);
  if (!is_packed(t.dtype())) return t.view(std::move(element));
  const Tensor copy = Tensor::empty(t.dtype(), {});
  *copy.bytes() = packed_element(t, index);
  return copy.with_quantization(element.quantization);
}

Scalar get_flat(const Tensor& t, int64_t position) { return get(t, index_at(t.shape(), position)); }

Scalar item(const Tensor& t) {
  if (t.size() != 1) {
    fail(ErrorCode::Shape, "shape {} has {} elements, not one; use get() or toArray()", t.shape(), t.size());
  }
  return get(t, Dims::filled(t.rank(), 0));
}

}  // namespace tensorlane
