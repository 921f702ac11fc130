#include "audio/signal.h"

#include <cmath>

#include "core/error.h"

namespace tensorlane::audio {

DType signal_dtype(const Tensor& t, int least_rank) {
  t.require_computable();
  if (t.rank() < least_rank)
    fail(ErrorCode::Shape, "needs a rank of {} or more, got shape {}", least_rank, t.shape());
  return t.dtype() == DType::Float64 ? DType::Float64 : DType::Float32;
}

void require_complex(const Tensor& t) {
  if (t.rank() < 2 || t.shape().back() != 2)
    fail(ErrorCode::Shape, "complex numbers are a last axis of 2, got shape {}; rfft() takes real ones",
         t.shape());
}

void require_between(const char* name, double value, double lowest, double highest) {
  if (!(value >= lowest && value <= highest))
    fail(ErrorCode::InvalidArgument, "{} must be from {} to {}, got {}", name, lowest, highest, value);
}

void require_finite(const char* name, double value) {
  if (!std::isfinite(value)) fail(ErrorCode::InvalidArgument, "{} must be finite, got {}", name, value);
}

void require_positive(const char* name, double value) {
  if (!(value > 0 && std::isfinite(value)))
    fail(ErrorCode::InvalidArgument, "{} must be positive and finite, got {}", name, value);
}

Tensor empty_after_batch(const Tensor& t, int replaced, DType dtype, std::initializer_list<int64_t> extents) {
  Shape shape(std::span(t.shape().begin(), t.shape().end() - replaced));
  for (const int64_t extent : extents) shape.push_back(extent);
  return Tensor::empty(dtype, shape);
}

int64_t batch_size(const Tensor& t, int inner) {
  int64_t count = 1;
  for (int axis = 0; axis < t.rank() - inner; ++axis) count *= t.shape()[axis];
  return count;
}

std::byte* batch_entry(const Tensor& t, int inner, int64_t index) {
  std::byte* entry = t.bytes();
  for (int axis = t.rank() - inner - 1; index > 0; index /= t.shape()[axis--])
    entry += index % t.shape()[axis] * byte_stride(t, axis);
  return entry;
}

ptrdiff_t byte_stride(const Tensor& t, int axis) {
  return static_cast<ptrdiff_t>(t.strides()[axis < 0 ? axis + t.rank() : axis] * width_of(t.dtype()));
}

void put_real(std::byte* table, DType dtype, size_t index, double value) {
  if (dtype == DType::Float64) {
    reinterpret_cast<double*>(table)[index] = value;
  } else {
    reinterpret_cast<float*>(table)[index] = static_cast<float>(value);
  }
}

}  // namespace tensorlane::audio
