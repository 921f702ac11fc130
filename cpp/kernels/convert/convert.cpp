#include "kernels/convert/convert.h"

#include "kernels/convert/convert_steps.h"

namespace tensorlane::kernels {
namespace {

using namespace steps;
using StepFunction = Converter::StepFunction;

// The step to arithmetic_dtype(from), if it needs one.
StepFunction widening(DType from) {
  switch (from) {
    case DType::Bool:
      return through_lanes<uint8_t, int32_t, truth>;
    case DType::Int8:
      return through_lanes<int8_t, int32_t, unchanged>;
    case DType::UInt8:
      return through_lanes<uint8_t, int32_t, unchanged>;
    case DType::Int16:
      return through_lanes<int16_t, int32_t, unchanged>;
    case DType::UInt16:
      return through_lanes<uint16_t, int32_t, unchanged>;
    case DType::UInt32:
      return kCast<uint32_t, int64_t>;
    case DType::Float16:
      return widen_format<Float16>;
    case DType::BFloat16:
      return widen_format<BFloat16>;
    case DType::Float8E4M3FN:
      return widen_format<Float8E4M3FN>;
    case DType::Float8E5M2:
      return widen_format<Float8E5M2>;
    default:
      return nullptr;
  }
}

// The step from float32, if it needs one.
StepFunction float_narrowing(DType to) {
  switch (to) {
    case DType::Float16:
      return narrow_format<Float16>;
    case DType::BFloat16:
      return narrow_format<BFloat16>;
    case DType::Float8E4M3FN:
      return narrow_format<Float8E4M3FN>;
    case DType::Float8E5M2:
      return narrow_format<Float8E5M2>;
    default:
      return nullptr;
  }
}

// The saturating step from int32 to 8 or 16 bits.
StepFunction integer_narrowing(DType to) {
  if (to == DType::Int8) return through_lanes<int32_t, int8_t, unchanged>;
  if (to == DType::UInt8) return through_lanes<int32_t, uint8_t, unchanged>;
  if (to == DType::Int16) return through_lanes<int32_t, int16_t, unchanged>;
  return through_lanes<int32_t, uint16_t, unchanged>;
}

// Pixels and quantized values are converted often enough to earn a single step.
StepFunction shortcut(DType from, DType to) {
  if (to != DType::Float32) return nullptr;
  if (from == DType::UInt8) return through_lanes<uint8_t, float, int_to_float>;
  if (from == DType::Int8) return through_lanes<int8_t, float, int_to_float>;
  return nullptr;
}

// Steps out of the arithmetic dtypes, in the order int32, int64, uint64, float32, float64.
using StepRow = std::array<StepFunction, 5>;

StepFunction pick(const StepRow& row, DType from) {
  if (is_float(from)) return row[from == DType::Float32 ? 3 : 4];
  if (from == DType::Int32) return row[0];
  return row[from == DType::Int64 ? 1 : 2];
}

constexpr StepRow kToBool = {non_zero<I32>, non_zero<I64>, non_zero<I64>, non_zero<F32>, non_zero<F64>};
constexpr StepRow kToFloat64 = {kCast<int32_t, double>, kCast<int64_t, double>, kCast<uint64_t, double>,
                                float32_to_float64, nullptr};
constexpr StepRow kToFloat32 = {through_lanes<int32_t, float, int_to_float>, kCast<int64_t, float>,
                                kCast<uint64_t, float>, nullptr, float64_to_float32};
constexpr StepRow kToOddFloat32 = {through_lanes<int32_t, float, int32_to_odd_float>,
                                   each_element<int64_t, float, integer_to_odd_float<int64_t>>,
                                   each_element<uint64_t, float, integer_to_odd_float<uint64_t>>, nullptr,
                                   each_element<double, float, double_to_odd_float>};
constexpr StepRow kClamp = {clamp_integers<I32>, clamp_integers<I64>, clamp_integers<U64>, nullptr, nullptr};

template <class V>
constexpr std::array<StepFunction, 4> kRound = {nullptr, round_floats<V, Rounding::Floor>,
                                                round_floats<V, Rounding::HalfEven>,
                                                round_floats<V, Rounding::HalfAway>};

}  // namespace

Converter::Converter(DType from, DType to, CastRule rule) : from_(from), to_(from) { then(to, rule); }

Converter& Converter::then(DType to, CastRule rule) {
  const DType from = std::exchange(to_, to);
  const bool saturate = rule.overflow == Overflow::Saturate;
  const bool same_bits = is_integer(from) && is_integer(to) && bits_of(from) == bits_of(to) && !saturate;
  if (from == to || same_bits) return *this;
  if (const StepFunction step = shortcut(from, to)) {
    add(step, to);
    return *this;
  }
  const DType wide = arithmetic_dtype(from);
  add(widening(from), wide);
  if (to == DType::Bool) {
    add(pick(kToBool, wide), to);
  } else if (is_float(to)) {
    add_to_float(from, to, rule);
  } else if (is_float(from)) {
    add_float_to_integer(wide, to, rule);
  } else {
    add_integer_to_integer(wide, to, saturate);
  }
  return *this;
}

void Converter::add(StepFunction function, DType target) {
  if (function != nullptr) steps_[step_count_++] = {function, target};
}

TL_SMALL void Converter::add_to_float(DType from, DType to, CastRule rule) {
  const DType wide = arithmetic_dtype(from);
  if (to == DType::Float64) return add(pick(kToFloat64, wide), to);
  // Nothing rounds twice if float32 is the end, or holds the source, or holds all that does not overflow.
  const bool rounds_once =
      to == DType::Float32 || bits_of(from) <= 16 || (is_integer(from) && to != DType::BFloat16);
  add(pick(rounds_once ? kToFloat32 : kToOddFloat32, wide), DType::Float32);
  if (rule.overflow == Overflow::Saturate && (to != DType::Float32 || from == DType::Float64))
    add(clamp_floats, to);
  add(float_narrowing(to), to);
}

TL_SMALL void Converter::add_float_to_integer(DType from, DType to, CastRule rule) {
  const bool single = from == DType::Float32;
  add((single ? kRound<F32> : kRound<F64>)[static_cast<size_t>(rule.rounding)], from);
  const bool saturate = rule.overflow != Overflow::Wrap;
  if (single && saturate && arithmetic_dtype(to) == DType::Int32) {
    add(through_lanes<float, int32_t, float_to_int>, DType::Int32);
    return add_integer_to_integer(DType::Int32, to, true);
  }
  add(pick(kToFloat64, from), DType::Float64);
  if (!saturate) {
    add(each_element<double, uint64_t, wrap_to_64_bits>, DType::UInt64);
    add_integer_to_integer(DType::UInt64, to, false);
  } else if (bits_of(to) == 64) {
    add(to == DType::UInt64 ? kSaturate<double, uint64_t> : kSaturate<double, int64_t>, to);
  } else {
    add(float64_to_lanes, to);
    if (bits_of(to) < 32) add(integer_narrowing(to), to);
  }
}

TL_SMALL void Converter::add_integer_to_integer(DType from, DType to, bool saturate) {
  if (from == to) return;
  const bool narrowing_saturates = from == DType::Int32 && bits_of(to) < 32;
  if (saturate && !narrowing_saturates) add(pick(kClamp, from), to);
  if (from == DType::Int32 && bits_of(to) == 64) add(kCast<int32_t, int64_t>, to);
  if (from != DType::Int32 && bits_of(to) < 64) add(kCast<uint64_t, uint32_t>, DType::UInt32);
  if (bits_of(to) >= 32) return;
  if (saturate) return add(integer_narrowing(to), to);
  add(bits_of(to) == 8 ? through_lanes<int32_t, uint8_t, low_bits<0xFF>>
                       : through_lanes<int32_t, uint16_t, low_bits<0xFFFF>>,
      to);
}

void Converter::run_groups(std::byte* to, const std::byte* from, size_t groups) const {
  constexpr size_t kBlockGroups = 32;
  alignas(16) std::byte blocks[2][kBlockGroups * kGroup * 8];
  while (groups > 0) {
    const size_t now = step_count_ == 1 ? groups : std::min(groups, kBlockGroups);
    const std::byte* source = from;
    for (size_t i = 0; i < step_count_; ++i) {
      std::byte* target = i + 1 == step_count_ ? to : blocks[i % 2];
      steps_[i].function(target, source, now, steps_[i].target);
      source = target;
    }
    groups -= now;
    from += now * kGroup * width_of(from_);
    to += now * kGroup * width_of(to_);
  }
}

void Converter::operator()(void* to, const void* from, size_t count) const {
  const size_t from_width = width_of(from_);
  const size_t to_width = width_of(to_);
  if (is_identity()) {
    if (count > 0) std::memmove(to, from, count * to_width);
    return;
  }
  auto* target = static_cast<std::byte*>(to);
  const auto* source = static_cast<const std::byte*>(from);
  run_groups(target, source, count / kGroup);
  if (const size_t tail = count % kGroup; tail > 0) {
    alignas(16) std::byte padded_source[kGroup * 8] = {};
    alignas(16) std::byte padded_target[kGroup * 8];
    std::memcpy(padded_source, source + (count - tail) * from_width, tail * from_width);
    run_groups(padded_target, padded_source, 1);
    std::memcpy(target + (count - tail) * to_width, padded_target, tail * to_width);
  }
}

}  // namespace tensorlane::kernels
