#include "bindings/operand.h"

#include <cmath>
#include <cstring>

#include "kernels/convert/exactness.h"
#include "ops/copy.h"
#include "ops/create.h"
#include "ops/element.h"

namespace tensorlane::bindings {
namespace {

// Writes the values from `axis` of `t` on. Returns false at one that does not fit, if that is allowed.
bool copy_values(const Value& value, const Tensor& t, int axis, bool may_misfit, std::byte*& to) {
  const DType dtype = t.dtype();
  if (axis == t.rank()) {
    Scalar scalar = value.scalar();
    if (may_misfit && !is_float(dtype)) {
      // A whole number past 2^53 is exact too, and falling back to floats would round the tensor.
      const double real = scalar.real();
      if (value.is(Tag::Number) && real == std::trunc(real) && real >= -0x1p63 && real < 0x1p64)
        scalar = real < 0 ? Scalar(static_cast<int64_t>(real)) : Scalar(static_cast<uint64_t>(real));
      if (!scalar.fits(dtype)) return false;
    }
    const ElementBits bits = encode_element(scalar, dtype);
    std::memcpy(std::exchange(to, to + width_of(dtype)), &bits, width_of(dtype));
    return true;
  }
  const std::vector<Value> entries = value.list();
  if (std::ssize(entries) != t.shape()[axis]) value.refuse("made of arrays of one length");
  return std::ranges::all_of(
      entries, [&](const Value& entry) { return copy_values(entry, t, axis + 1, may_misfit, to); });
}

}  // namespace

std::optional<Tensor> many_integers(const Value& value, bool takes_booleans) {
  const std::optional<Tensor> reals = value.many_numbers(takes_booleans);
  if (!reals) return std::nullopt;
  Tensor t = Tensor::empty(DType::Int32, reals->shape());
  if (!kernels::narrow_exactly(t.data<int32_t>(), reals->data<double>(), static_cast<size_t>(t.size())))
    return std::nullopt;
  return t;
}

Tensor tensor_or_values(const Value& value, DType dtype, std::optional<DType> fallback) {
  if (value.is(Tag::Array)) return value.array();
  if (value.is(Tag::Tensor)) return value.tensor();
  if (!value.is(Tag::List) && !value.is_scalar()) value.refuse("a tensor or nested arrays of numbers");
  // Whatever meets a dtype without plain elements is refused later, in the op's own words.
  if (is_packed(dtype) || dtype == DType::String) dtype = DType::Float64;
  if (const std::optional<Tensor> many =
          is_float(dtype) ? value.many_numbers(true) : many_integers(value, true)) {
    const bool holds_all = is_float(dtype) || lowest_of(dtype) <= INT32_MIN ||
                           kernels::find_misfit(many->bytes(), DType::Int32, many->size(), dtype) < 0;
    if (holds_all) return contiguous_as(*many, dtype);
  }
  Tensor t = Tensor::empty(dtype, value.nesting());
  std::byte* next = t.bytes();
  return copy_values(value, t, 0, fallback.has_value(), next) ? t : tensor_or_values(value, *fallback);
}

Tensor operand_beside(const Value& value, DType partner, std::optional<DType> fallback) {
  if (!value.is(Tag::List)) return value.tensor();
  return tensor_or_values(value, partner == DType::Bool ? dtype_of_first(value) : partner, fallback);
}

DType real_dtype(std::initializer_list<Value> operands) {
  DType dtype = DType::Float64;
  for (const Value& operand : operands) {
    if (!operand.is(Tag::Tensor) && !operand.is(Tag::Array)) continue;
    if (reals_of(operand).dtype() == DType::Float64) return DType::Float64;
    dtype = DType::Float32;
  }
  return dtype;
}

DType dtype_of_first(const Value& value) {
  if (value.is_scalar()) return natural_dtype(value.scalar());
  return value.is(Tag::List) ? dtype_of_first(value.first()) : DType::Float32;
}

}  // namespace tensorlane::bindings
