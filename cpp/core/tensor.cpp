#include "core/tensor.h"

#include "core/error.h"
#include "core/string_storage.h"

namespace tensorlane {
namespace {

std::pair<uint64_t, uint64_t> address_range(const Tensor& t) {
  const ElementRange reach = t.info().reach();
  const auto base = static_cast<uint64_t>(reinterpret_cast<uintptr_t>(t.storage().data()));
  return {base + reach.begin * bits_of(t.dtype()) / 8, base + bytes_for(t.dtype(), reach.end)};
}

}  // namespace

Tensor Tensor::empty(DType dtype, const Shape& shape, Allocator& allocator) {
  TensorInfo info = TensorInfo::dense(dtype, shape);
  Storage storage = dtype == DType::String ? string_storage::allocate(info.size(), 0, allocator)
                                           : Storage::allocate(info.byte_size(), allocator);
  if (is_packed(dtype) && storage.size() > 0) storage.data()[storage.size() - 1] = std::byte{0};
  return {std::move(info), std::move(storage)};
}

Tensor Tensor::view(TensorInfo info) const {
  info.attributes = nullptr;
  return {std::move(info), storage_};
}

Tensor Tensor::with_quantization(std::shared_ptr<const Quantization> quantization) const {
  Tensor t = view(info_);
  t.info_.quantization = std::move(quantization);
  return t;
}

bool Tensor::overlaps(const Tensor& other) const {
  const auto [begin, end] = address_range(*this);
  const auto [other_begin, other_end] = address_range(other);
  return std::max(begin, other_begin) < std::min(end, other_end);
}

void Tensor::require_dtype(DType expected) const {
  if (dtype() != expected) {
    fail(ErrorCode::DType, "the tensor is {}, not {}; convert it with astype('{}')", dtype(), expected,
         expected);
  }
}

void Tensor::require_writable() const {
  if (info_.read_only) {
    fail(ErrorCode::ReadOnly,
         "the tensor of shape {} is read-only, as broadcast views and windows are; write to its clone()",
         shape());
  }
}

void Tensor::require_unquantized() const {
  if (info_.quantization) {
    fail(
        ErrorCode::DType,
        "the tensor is quantized; use dequantize() for its real values, or bitcast('{}') for the stored ones",
        dtype());
  }
}

void Tensor::require_computable() const {
  require_unquantized();
  if (dtype() == DType::String) fail(ErrorCode::DType, "not defined for dtype string");
  if (!is_computable(dtype())) {
    fail(ErrorCode::DType, "dtype {} is for storage only; convert it with astype('float32')", dtype());
  }
}

void Tensor::require_output(DType dtype, const Shape& shape) const {
  require_writable();
  if (info_.dtype != dtype) fail(ErrorCode::DType, "out is {}, but the result is {}", info_.dtype, dtype);
  if (info_.shape != shape) {
    fail(ErrorCode::Shape, "out has shape {}, but the result has shape {}", info_.shape, shape);
  }
}

}  // namespace tensorlane
