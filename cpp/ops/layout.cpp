#include "ops/layout.h"

#include <cstring>

#include "core/error.h"
#include "core/string_storage.h"
#include "ops/strings.h"

namespace tensorlane {
namespace {

// A tensor's own storage says how large it is.
Tensor over(Storage storage, TensorInfo info) {
  if (attributes_of(info).storage_bytes) {
    Attributes attributes = attributes_of(info);
    attributes.storage_bytes = std::nullopt;
    set_attributes(info, attributes);
  }
  return {std::move(info), std::move(storage)};
}

Tensor allocate(const TensorInfo& info, bool zeroed, Allocator& allocator = default_allocator()) {
  const int64_t bytes = storage_bytes(info);
  if (info.dtype == DType::String) {
    return over(string_storage::allocate(bytes / width_of(DType::String), 0, allocator), info);
  }
  Storage storage = Storage::allocate(bytes, allocator);
  if (zeroed || is_packed(info.dtype) || bytes != info.byte_size())
    std::memset(storage.data(), 0, storage.size());
  return over(std::move(storage), info);
}

// Whether each extent is within the original one, and any further leading extent within 1.
bool is_within(const Shape& shape, const Shape& original) {
  const int added = shape.rank() - original.rank();
  for (int axis = 0; axis < shape.rank() && added >= 0; ++axis) {
    if (shape[axis] > (axis < added ? 1 : original[axis - added])) return false;
  }
  return added >= 0;
}

// The strides of `info`, with leading ones added or dropped to reach `rank`.
Dims kept_strides(const TensorInfo& info, int rank) {
  Dims strides = info.strides;
  while (strides.rank() > rank) strides.erase(0);
  const int64_t outer = info.rank() == 0 ? 1 : info.strides[0] * std::max<int64_t>(info.shape[0], 1);
  while (strides.rank() < rank) strides.insert(0, outer);
  return strides;
}

}  // namespace

Tensor zeros(const TensorInfo& info, Allocator& allocator) {
  if (is_dynamic(info.shape)) {
    LayoutSpec spec = spec_of(info);
    std::ranges::replace(spec.shape, kDynamic, 0);
    spec.attributes.resizable = true;
    return zeros(describe(spec), allocator);
  }
  Tensor t = allocate(info, true, allocator);
  // The only dtype whose zero has bits set.
  if (info.dtype == DType::NF4) fill(t, 0);
  return t;
}

Tensor wrap(const Tensor& bytes, const TensorInfo& info) {
  if (info.dtype == DType::String) fail(ErrorCode::DType, "strings have no raw bytes; use tensor()");
  if (is_dynamic(info.shape))
    fail(ErrorCode::Shape, "the shape has a dynamic length; give it with with({ shape })");
  const int64_t length = bytes.info().byte_size();
  const int64_t needed = storage_bytes(info);
  const LayoutSpec spec = spec_of(info);
  const bool is_explicit = spec.byte_offset || (info.keeps_strides && spec.attributes.padding == Padding{});
  if (is_explicit && length < needed) {
    fail(ErrorCode::Shape,
         "{} of shape {} at these byteStrides and byteOffset reaches outside the {} bytes: it needs {}",
         info.dtype, info.shape, length, needed);
  }
  if (!is_explicit && length != needed) {
    fail(ErrorCode::Shape, "{} of shape {} takes {} bytes, got {}", info.dtype, info.shape, needed, length);
  }
  const int64_t start = bytes.bytes() - bytes.storage().data();
  const auto width = static_cast<size_t>(std::max(width_of(info.dtype), 1));
  if (start % static_cast<int64_t>(width) != 0 || reinterpret_cast<uintptr_t>(bytes.bytes()) % width != 0) {
    fail(ErrorCode::InvalidArgument, "the bytes are not aligned: {} must start at a multiple of {}",
         info.dtype, width);
  }
  TensorInfo placed = info;
  placed.offset += start * 8 / bits_of(info.dtype);
  return over(bytes.storage(), std::move(placed));
}

Tensor borrow(void* data, size_t bytes, const TensorInfo& info) {
  return wrap({TensorInfo::dense(DType::UInt8, {static_cast<int64_t>(bytes)}), Storage::borrow(data, bytes)},
              info);
}

Tensor laid_out(const Tensor& values, const TensorInfo& info) {
  const bool is_plain = info.is_contiguous() && info.offset == 0 && storage_bytes(info) == info.byte_size();
  if (is_plain && values.info().is_contiguous() && values.info().offset == 0)
    return over(values.storage(), info);
  const Tensor t = with_room_for(allocate(info, false), values);
  copy_to(values, t);
  return t;
}

Tensor contiguous(const Tensor& t, MemoryFormat format) {
  if (format == MemoryFormat::Contiguous) return t.info().is_contiguous() ? t.view(t.info()) : clone(t);
  const TensorInfo info = describe({.dtype = t.dtype(),
                                    .shape = t.shape(),
                                    .quantization = t.info().quantization,
                                    .attributes = {.memory_format = format}});
  if (!has_format(t.info(), format)) return laid_out(t, info);
  TensorInfo view = t.info();
  view.attributes = info.attributes;
  return {std::move(view), t.storage()};
}

Tensor with_shape(const Tensor& t, const Shape& shape) {
  const TensorInfo& info = t.info();
  LayoutSpec spec{info.dtype, shape, {}, {}, info.quantization, attributes_of(info)};
  Attributes& attributes = spec.attributes;
  const Shape original = attributes.original_shape.value_or(info.shape);
  attributes.valid_region = std::nullopt;
  if (shape.rank() != info.rank()) {
    if (info.quantization && info.quantization->axis) {
      fail(ErrorCode::Shape,
           "shape {} is quantized along axis {}, which another rank would move: got {}; use reshape()",
           info.shape, *info.quantization->axis, shape);
    }
    attributes.layout.clear();
  }
  const int64_t count = checked_count(shape);
  const TensorInfo fresh = describe(spec);

  // Packed elements are dense whatever they were made from.
  const bool keeps_strides =
      !is_packed(info.dtype) && (info.keeps_strides || !has_format(info, attributes.memory_format));
  if (keeps_strides ? is_within(shape, original) : count <= checked_count(original)) {
    TensorInfo view = fresh;
    view.read_only = info.read_only;
    view.keeps_strides = keeps_strides;
    view.offset = info.offset;
    if (keeps_strides) view.strides = kept_strides(info, shape.rank());
    attributes.original_shape = original;
    set_attributes(view, attributes);
    return {std::move(view), t.storage()};
  }
  if (attributes.resizable) return zeros(fresh);
  if (keeps_strides) {
    fail(ErrorCode::Shape,
         "a region or strided view keeps its strides, so shape {} must lie within {} on each axis; use "
         "reshape()",
         shape, original);
  }
  fail(ErrorCode::Shape,
       "shape {} has {} elements, past the capacity of {}; make the tensor with { resizable: true }", shape,
       count, checked_count(original));
}

Tensor load(const Tensor& t, const Tensor& values) {
  t.require_writable();
  const bool reshapes = values.shape() != t.shape();
  if (reshapes && !attributes_of(t.info()).resizable) {
    fail(ErrorCode::Shape, "the tensor has the fixed shape {}, got {}; make it with { resizable: true }",
         t.shape(), values.shape());
  }
  const Tensor target = with_room_for(reshapes ? with_shape(t, values.shape()) : t, values);
  if (values.dtype() == t.dtype()) {
    assign(target, values);
  } else {
    cast_into(target, values, load_rule(t.dtype()));
  }
  return target;
}

}  // namespace tensorlane
