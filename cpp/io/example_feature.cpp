#include "io/example_feature.h"

#include <cmath>

#include "core/error.h"
#include "core/views.h"
#include "io/file_elements.h"
#include "io/kernels/encodings.h"
#include "ops/copy.h"

namespace tensorlane::io {
namespace {

std::string_view list_name(DType dtype) {
  constexpr std::array<std::string_view, 3> kNames = {"a bytes", "a float", "an int64"};
  return kNames[static_cast<size_t>(feature_kind(dtype)) - 1];
}

void require_kind(const Tensor& values, const FeatureSpec& spec) {
  if (feature_kind(values.dtype()) == feature_kind(spec.dtype)) return;
  fail(ErrorCode::DType, "it is {} list, but the spec's {} needs {} list", list_name(values.dtype()),
       spec.dtype, list_name(spec.dtype));
}

Shape shape_for(int64_t count, const FeatureSpec& spec) {
  if (!spec.shape) return {count};
  const bool is_open = std::ranges::find(*spec.shape, -1) != spec.shape->end();
  if (!is_open && checked_count(*spec.shape) != count) {
    fail(ErrorCode::Shape, "it has {} values, but the spec's shape {} needs {}", count, *spec.shape,
         checked_count(*spec.shape));
  }
  return views::resolve_shape({count}, *spec.shape);
}

// Rounds, but refuses a finite value that would overflow.
Tensor narrow_floats(const Tensor& values, DType dtype) {
  Tensor narrowed = contiguous_as(values, dtype);
  if (dtype == values.dtype() || dtype == DType::Float64) return narrowed;
  const Tensor exact = contiguous_as(values, DType::Float64);
  const Tensor widened = astype(narrowed, DType::Float64);
  const double* before = exact.data<double>();
  const double* after = widened.data<double>();
  for (int64_t i = values.size(); i > 0; --i, ++before, ++after) {
    if (std::isfinite(*before) && !std::isfinite(*after)) {
      fail(ErrorCode::DType, "{} is out of range for {}", *before, dtype);
    }
  }
  return narrowed;
}

}  // namespace

FeatureKind feature_kind(DType dtype) {
  if (dtype == DType::String) return FeatureKind::Bytes;
  return is_float(dtype) ? FeatureKind::Float : FeatureKind::Int64;
}

void check_feature(const Tensor& t, const FeatureSpec& spec) {
  require_kind(t, spec);
  if (is_float(spec.dtype)) {
    narrow_floats(t, spec.dtype == DType::Float64 ? DType::Float32 : spec.dtype);
  } else if (t.dtype() != spec.dtype) {
    astype_exact(t, spec.dtype);
  }
  if (shape_for(t.size(), spec) != t.shape() && spec.shape && t.rank() > 1) {
    fail(ErrorCode::Shape, "it has shape {}, but the spec has {}", t.shape(), *spec.shape);
  }
}

Tensor pack_feature(const Tensor& t) {
  t.require_unquantized();
  if (is_float(t.dtype())) return encode_file_elements(contiguous_as(t, DType::Float32)).bytes;
  const Tensor integers =
      t.dtype() == DType::UInt64 ? astype_exact(t, DType::Int64) : contiguous_as(t, DType::Int64);
  const std::span values(reinterpret_cast<const uint64_t*>(integers.bytes()), static_cast<size_t>(t.size()));
  Tensor packed = Tensor::empty(DType::UInt8, {kernels::varint_bytes(values)});
  kernels::encode_varints(packed.bytes(), values);
  return packed;
}

Tensor restore_feature(const Tensor& values, const FeatureSpec& spec) {
  require_kind(values, spec);
  const Shape shape = shape_for(values.size(), spec);
  if (values.dtype() == spec.dtype) return reshape(values, shape);
  return reshape(is_float(spec.dtype) ? narrow_floats(values, spec.dtype) : astype_exact(values, spec.dtype),
                 shape);
}

}  // namespace tensorlane::io
