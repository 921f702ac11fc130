#include "ops/quantize.h"

#include <cmath>

#include "core/error.h"
#include "kernels/convert/packed.h"
#include "kernels/convert/scale_shift.h"
#include "ops/map.h"
#include "ops/packed_pieces.h"

namespace tensorlane {
namespace {

// Parameters as a tensor that broadcasts along `axis` of `t`. One alone serves every position.
template <class T>
Tensor along_axis(std::span<const T> values, const Tensor& t, int64_t axis, DType dtype) {
  Shape shape = Dims::filled(t.rank(), 1);
  if (values.size() != 1) shape[resolve_axis(axis, t.rank())] = std::ssize(values);
  const Storage storage = Storage::borrow(const_cast<T*>(values.data()), values.size_bytes());
  return astype({TensorInfo::dense(dtype_of<T>(), shape), storage}, dtype);
}

// Runs an affine kernel in the dtype of its parameters, on values that are first converted to `as`.
Tensor run_affine(const kernels::MapTask& task, const Tensor& values, DType as, const Tensor& scales,
                  const Tensor& shifts, const Tensor& result) {
  const DType lanes = scales.dtype();
  const std::array inputs = {MapInput{&values, as, lanes}, MapInput{&scales, lanes, lanes},
                             MapInput{&shifts, lanes, lanes}};
  map_into(result, lanes, task, inputs);
  return result;
}

// Float32 holds every integer of 16 bits, and every sum of two, but 32 bits need float64.
DType lanes_for(DType quantized) { return bits_of(quantized) == 32 ? DType::Float64 : DType::Float32; }

Tensor scales_of(const Quantization& quantization, const Tensor& t, DType lanes) {
  return along_axis<float>(quantization.scales, t, quantization.axis.value_or(0), lanes);
}

Tensor zero_points_of(const Quantization& quantization, const Tensor& t, DType lanes) {
  return along_axis<int64_t>(quantization.zero_points, t, quantization.axis.value_or(0), lanes);
}

}  // namespace

Tensor quantize(const Tensor& t, DType dtype, std::shared_ptr<const Quantization> quantization,
                Rounding rounding) {
  t.require_computable();
  quantization->require_suits(dtype, t.shape());
  const DType lanes = lanes_for(dtype);
  const bool wide = lanes == DType::Float64;
  // A float result wants the bare quotient, which normalizing by a mean of zero gives.
  const kernels::MapTask task{
      is_float(dtype) ? kernels::normalize_kernel(wide) : kernels::quantize_kernel(wide), &rounding, 4};
  const DType staged = is_float(dtype) ? lanes : is_packed(dtype) ? kernels::unpacked_dtype(dtype) : dtype;
  const Tensor scales = scales_of(*quantization, t, lanes);
  const Tensor zero_points = zero_points_of(*quantization, t, lanes);
  const CastRule rule{Rounding::Trunc, Overflow::Saturate};
  const Tensor result = Tensor::empty(dtype, t.shape());
  const bool is_direct = staged == dtype;
  for (Pieces piece(t.shape(), is_direct ? 0 : 1 + width_of(staged)); piece; piece.next()) {
    const Tensor values =
        run_affine(task, piece.of(t), DType::Float32, piece.of(scales), piece.of(zero_points),
                   is_direct ? result : Tensor::empty(staged, piece.shape));
    if (is_packed(dtype)) {
      pack_piece(result, piece, values, rule);
    } else if (!is_direct) {
      cast_into(piece.of(result), values, rule);
    }
  }
  return result.with_quantization(std::move(quantization));
}

Tensor dequantize(const Tensor& t) {
  if (!t.info().quantization) {
    fail(ErrorCode::DType,
         "the {} tensor has no quantization; give it one when making it, or use astype('float32')",
         t.dtype());
  }
  const Quantization& quantization = *t.info().quantization;
  const DType lanes = lanes_for(t.dtype());
  const Tensor levels = t.with_quantization(nullptr);
  const Tensor scales = scales_of(quantization, t, lanes);
  const Tensor zero_points = zero_points_of(quantization, t, lanes);
  Tensor result = Tensor::empty(DType::Float32, t.shape());
  for (Pieces piece(t.shape(), is_packed(t.dtype()) ? sizeof(float) : 0); piece; piece.next()) {
    run_affine({kernels::dequantize_kernel(lanes == DType::Float64), nullptr, 2}, unpack_piece(levels, piece),
               lanes, piece.of(scales), piece.of(zero_points), piece.of(result));
  }
  return result;
}

Tensor normalize(const Tensor& t, std::span<const double> means, std::span<const double> deviations,
                 int64_t axis) {
  t.require_computable();
  const DType dtype = float_dtype(t.dtype());
  const DType lanes = arithmetic_dtype(dtype);
  const auto parameters = [&](const char* name, std::span<const double> values, bool divides) {
    if (values.size() != 1 && std::ssize(values) != t.shape()[resolve_axis(axis, t.rank())]) {
      fail(ErrorCode::Shape, "the {} values of {} do not match axis {} of shape {}", values.size(), name,
           axis, t.shape());
    }
    for (const double value : values) {
      const double rounded = lanes == DType::Float32 ? static_cast<float>(value) : value;
      if (std::isfinite(rounded) && (rounded != 0 || !divides)) continue;
      fail(ErrorCode::InvalidArgument, "{} must be finite{} in {}, got {}", name,
           divides ? " and not zero" : "", lanes, value);
    }
    return along_axis(values, t, axis, lanes);
  };
  const Tensor shifts = parameters("mean", means, false);
  return run_affine({kernels::normalize_kernel(lanes == DType::Float64), nullptr, 3}, t, lanes,
                    parameters("std", deviations, true), shifts, Tensor::empty(dtype, t.shape()));
}

}  // namespace tensorlane
