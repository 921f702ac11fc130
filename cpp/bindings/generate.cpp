#include "bindings/seed.h"
#include "bindings/tensor_info.h"
#include "ops/layout.h"
#include "ops/random.h"
#include "ops/ranges.h"

namespace tensorlane::bindings {
namespace {

// Checks the options that every new tensor takes, and one more key.
Value create_options(const Value& value, std::string_view own_key) {
  return value.options({own_key, "dtype", "memoryFormat", "padding", "quantization", "resizable"});
}

void give_laid_out(Call& call, const Tensor& values, const Value& options) {
  call.give(laid_out(values, describe_with({values.dtype(), values.shape()}, options)));
}

// In the next three, the options come first, and then as many numbers as the user gave.
void bind_arange(Call& call) {
  const Value options =
      call.arg(0, "options").options({"dtype", "memoryFormat", "padding", "quantization", "resizable"});
  if (call.arg(4, "options").is_given()) call.arg(4, "options").refuse("an object");
  const bool has_start = call.arg(2, "stop").is_given();
  DType natural = DType::Int32;
  const auto read = [&](const Value& value) {
    if (value.is(Tag::BigInt)) natural = DType::Int64;
    if (!value.is(Tag::BigInt) && !value.is(Tag::Number)) value.refuse("a number or a bigint");
    return value.scalar();
  };
  const Scalar start = has_start && call.arg(1, "start").is_given() ? read(call.arg(1, "start")) : 0;
  const Scalar stop = read(call.arg(has_start ? 2 : 1, "stop"));
  const Scalar step = call.arg(3, "step").is_given() ? read(call.arg(3, "step")) : 1;
  give_laid_out(call, arange(start, stop, step, options["dtype"].dtype(natural)), options);
}

void bind_linspace(Call& call) {
  const Value options = create_options(call.arg(0, "options"), "endpoint");
  if (call.arg(4, "options").is_given()) call.arg(4, "options").refuse("an object");
  give_laid_out(
      call,
      linspace(call.arg(1, "start").number(), call.arg(2, "stop").number(), call.arg(3, "num").integer(50),
               options["endpoint"].boolean(true), options["dtype"].dtype(DType::Float32)),
      options);
}

void bind_eye(Call& call) {
  const Value options = create_options(call.arg(0, "options"), "k");
  if (call.arg(3, "options").is_given()) call.arg(3, "options").refuse("an object");
  const int64_t rows = call.arg(1, "rows").integer();
  give_laid_out(call,
                eye(rows, call.arg(2, "columns").integer(rows), options["k"].integer(0),
                    options["dtype"].dtype(DType::Float32)),
                options);
}

// The arguments are the shape, the user's options, and a seed for when those have none.
template <Tensor (*Draw)(const Shape&, uint64_t, DType, Generator)>
void bind_random(Call& call) {
  const Value options =
      call.arg(1, "options")
          .options({"seed", "generator", "dtype", "memoryFormat", "padding", "quantization", "resizable"});
  const uint64_t seed = seed_of(options["seed"], call.arg(2, "seed"));
  const Generator generator = options["generator"].choice(kGeneratorNames, Generator::Philox);
  give_laid_out(call,
                Draw(call.arg(0, "shape").shape(), seed, options["dtype"].dtype(DType::Float32), generator),
                options);
}

}  // namespace

EMSCRIPTEN_BINDINGS(generate) {
  expose<bind_arange>("arange");
  expose<bind_linspace>("linspace");
  expose<bind_eye>("eye");
  expose<bind_random<rand>>("rand");
  expose<bind_random<randn>>("randn");
}

}  // namespace tensorlane::bindings
