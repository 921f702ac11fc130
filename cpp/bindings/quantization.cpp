#include "bindings/quantization.h"

#include "ops/quantize.h"

namespace tensorlane::bindings {
namespace {

// A number beside an array serves every position, and two numbers the whole tensor whatever the axis.
std::shared_ptr<const Quantization> read_parameters(const Value& record, DType dtype, const Shape& shape) {
  const Value scale = record["scale"];
  const Value zero_point = record["zeroPoint"];
  std::vector<double> scales = scale.numbers();
  std::vector<int64_t> zero_points = zero_point.is_given() ? zero_point.integers() : std::vector<int64_t>(1);
  const bool one_scale = scale.is(Tag::Number) || (scale.is(Tag::Tensor) && scale.layout().rank() == 0);
  const bool one_zero_point = !zero_point.is_given() || zero_point.is(Tag::Number);
  if (one_scale) scales = std::vector(zero_points.size(), scales[0]);
  if (one_zero_point) zero_points = std::vector(scales.size(), zero_points[0]);
  const std::optional<int64_t> axis = record["axis"].optional_integer();
  return make_quantization(dtype, shape, scales, zero_points,
                           one_scale && one_zero_point ? std::nullopt : axis);
}

void bind_quantize(Call& call) {
  const Tensor t = call.self();
  const Value options = call.arg(1, "options").options({"dtype", "scale", "zeroPoint", "axis", "rounding"});
  const DType dtype = options["dtype"].dtype();
  call.give(quantize(t, dtype, read_parameters(options, dtype, t.shape()),
                     options["rounding"].choice(kernels::kRoundingNames, Rounding::HalfEven)));
}

void bind_dequantize(Call& call) { call.give(dequantize(call.self())); }

void bind_normalize(Call& call) {
  const Value options = call.arg(1, "options").options({"mean", "std", "axis"});
  call.give(normalize(call.self(), options["mean"].numbers(), options["std"].numbers(),
                      options["axis"].integer(-1)));
}

void bind_quantization(Call& call) {
  give_quantization(call, call.arg(0, "this").layout().quantization.get());
}

}  // namespace

std::shared_ptr<const Quantization> read_quantization(const Value& value, DType dtype, const Shape& shape) {
  if (!value.is_given()) return nullptr;
  return read_parameters(value.options({"scale", "zeroPoint", "axis"}), dtype, shape);
}

void give_quantization(Call& call, const Quantization* quantization) {
  if (quantization == nullptr) return call.give_undefined();
  const auto& [scales, zero_points, axis, lender] = *quantization;
  const Record record = call.give_record();
  const auto give_each = [&](Record::Key key, const auto& values) {
    Call& entry = record[key];
    if (axis) entry.give_list(values.size());
    for (const auto value : values) entry.give(static_cast<double>(value));
  };
  give_each("scale", scales);
  give_each("zeroPoint", zero_points);
  if (axis) record["axis"].give_number(*axis);
}

EMSCRIPTEN_BINDINGS(quantization) {
  expose<bind_quantize>("quantize");
  expose<bind_dequantize>("dequantize");
  expose<bind_normalize>("normalize");
  expose<bind_quantization>("quantization");
}

}  // namespace tensorlane::bindings
