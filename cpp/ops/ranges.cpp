#include "ops/ranges.h"

#include <cmath>

#include "core/error.h"
#include "kernels/elementwise/generate.h"
#include "ops/copy.h"
#include "ops/create.h"
#include "ops/element.h"
#include "ops/elementwise.h"
#include "ops/pieces.h"

namespace tensorlane {
namespace {

// Holds every int64 and uint64, and their differences.
using Whole = __int128;

void require_numeric(DType dtype) {
  if (dtype == DType::Bool || !is_computable(dtype)) {
    fail(ErrorCode::DType, "not defined for dtype {}; make another dtype and convert it with astype()",
         dtype);
  }
}

template <class T>
Tensor progression_in(const Piece& piece, T first, T step) {
  Tensor t = Tensor::empty(dtype_of<T>(), piece.shape);
  kernels::fill_progression(t.data<T>(), static_cast<size_t>(piece.elements_before),
                            static_cast<size_t>(t.size()), first, step);
  return t;
}

// Worked out in T, and converted to `dtype`.
template <class T>
Tensor progression(int64_t count, T first, T step, DType dtype = dtype_of<T>()) {
  return from_pieces(dtype, Pieces({count}, dtype == dtype_of<T>() ? 0 : sizeof(T)),
                     [=](const Piece& piece) { return progression_in(piece, first, step); });
}

int64_t checked_length(double length, const Scalar& start, const Scalar& stop, const Scalar& step) {
  if (length > kMaxCount) {
    fail(ErrorCode::Limit, "from {} to {} by {} are too many elements", start.printable(), stop.printable(),
         step.printable());
  }
  return static_cast<int64_t>(std::max(length, 0.0));
}

Whole whole_of(const Scalar& value, DType dtype) {
  if (value.fits(DType::Int64)) return static_cast<int64_t>(value.integer_bits());
  if (value.fits(DType::UInt64)) return value.integer_bits();
  fail(ErrorCode::DType, "{} is not a safe integer, as {} needs; pass a float dtype: { dtype: 'float32' }",
       value.printable(), dtype);
}

Tensor integer_range(const Scalar& start, const Scalar& stop, const Scalar& step, DType dtype) {
  const Whole first = whole_of(start, dtype);
  const Whole stride = whole_of(step, dtype);
  const Whole length = (whole_of(stop, dtype) - first + stride - (stride > 0 ? 1 : -1)) / stride;
  const int64_t count = checked_length(
      static_cast<double>(static_cast<int64_t>(std::clamp<Whole>(length, 0, INT64_MAX))), start, stop, step);
  const Whole last = first + (count - 1) * stride;
  if (count > 0 && (std::min(first, last) < lowest_of(dtype) || std::max(first, last) > highest_of(dtype))) {
    fail(ErrorCode::DType, "the values from {} to {} do not fit {}, which holds {} to {}; pass a wider dtype",
         start.printable(), stop.printable(), dtype, lowest_of(dtype), highest_of(dtype));
  }
  const Tensor bits = bits_of(dtype) == 64
                          ? progression(count, static_cast<uint64_t>(first), static_cast<uint64_t>(stride))
                          : progression(count, static_cast<uint32_t>(first), static_cast<uint32_t>(stride),
                                        bits_of(dtype) < 32 ? dtype : DType::UInt32);
  return bits.view(TensorInfo::dense(dtype, {count}));
}

// As in NumPy, the first two values are rounded to the dtype, and their difference is the step.
Tensor float_range(const Scalar& start, const Scalar& stop, const Scalar& step, DType dtype) {
  const double span = stop.real() - start.real();
  const double steps = span / step.real();
  if (std::isnan(steps)) {
    fail(ErrorCode::InvalidArgument, "there is no number of steps from {} to {} by {}", start.printable(),
         stop.printable(), step.printable());
  }
  const bool underflows = steps == 0 && span != 0 && !std::signbit(steps);
  const int64_t count = checked_length(underflows ? 1 : std::ceil(steps), start, stop, step);
  const auto rounded = [&](double value) {
    const ElementBits bits = encode_element(value, dtype);
    return decode_element(&bits, dtype).real();
  };
  const double first = rounded(start.real());
  const double second = rounded(start.real() + step.real());
  Tensor values = dtype == DType::Float64 ? progression(count, first, second - first)
                                          : progression(count, static_cast<float>(first),
                                                        static_cast<float>(second - first), dtype);
  if (count > 0) set(values, {0}, first);
  if (count > 1) set(values, {1}, second);
  return values;
}

}  // namespace

Tensor arange(const Scalar& start, const Scalar& stop, const Scalar& step, DType dtype) {
  require_numeric(dtype);
  if (step.real() == 0) fail(ErrorCode::InvalidArgument, "step must not be 0");
  return is_float(dtype) ? float_range(start, stop, step, dtype) : integer_range(start, stop, step, dtype);
}

Tensor linspace(double start, double stop, int64_t count, bool endpoint, DType dtype) {
  require_numeric(dtype);
  if (count < 0) fail(ErrorCode::InvalidArgument, "num must not be negative, got {}", count);
  const int64_t intervals = std::max<int64_t>(endpoint ? count - 1 : count, 1);
  const double step = (stop - start) / static_cast<double>(intervals);
  return from_pieces(dtype, Pieces({count}, dtype == DType::Float64 ? 0 : 16), [&](const Piece& piece) {
    Tensor values = progression_in(piece, start, step);
    if (endpoint && count > 1 && piece.elements_before + values.size() == count) set(values, {-1}, stop);
    return is_float(dtype) ? values : astype_exact(elementwise(Op::Floor, {values}, &values), dtype);
  });
}

Tensor eye(int64_t rows, int64_t columns, int64_t diagonal, DType dtype) {
  if (dtype != DType::Bool) require_numeric(dtype);
  Tensor t = zeros({rows, columns}, dtype);
  const int64_t first_row = std::max<int64_t>(-diagonal, 0);
  const int64_t first_column = std::max<int64_t>(diagonal, 0);
  const int64_t length = std::min(rows - first_row, columns - first_column);
  if (length <= 0) return t;
  TensorInfo ones = TensorInfo::dense(dtype, {length});
  ones.strides[0] = columns + 1;
  ones.offset = first_row * columns + first_column;
  fill(t.view(std::move(ones)), 1);
  return t;
}

}  // namespace tensorlane
