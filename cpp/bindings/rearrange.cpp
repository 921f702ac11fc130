#include "bindings/axis.h"
#include "bindings/call.h"
#include "bindings/lent_layout.h"
#include "bindings/operand.h"
#include "bindings/tensor_list.h"
#include "ops/gather.h"
#include "ops/join.h"
#include "ops/pad_and_repeat.h"
#include "ops/scatter.h"

namespace tensorlane::bindings {
namespace {

// An array of arrays as one tensor, or nothing for any other value.
std::optional<Tensor> stacked_rows(const Value& value, Tensor (*read_row)(const Value&)) {
  if (!value.first().is(Tag::List)) return std::nullopt;
  const std::vector<Value> entries = value.list();
  std::vector<Tensor> rows;
  rows.reserve(entries.size());
  for (const Value& entry : entries) rows.push_back(read_row(entry));
  return stack(rows, 0);
}

// A tensor, a typed array, an integer, or nested arrays of integers.
Tensor integers_of(const Value& value) {
  if (value.is(Tag::Tensor)) return value.tensor();
  if (value.is(Tag::Array)) return value.array();
  if (const std::optional<Tensor> many = many_integers(value, false)) return *many;
  if (const std::optional<Tensor> nested = stacked_rows(value, integers_of)) return *nested;
  if (!value.is(Tag::List) && !value.is_scalar())
    value.refuse("a tensor, an integer or an array of integers");
  const std::vector<int64_t> values = value.is(Tag::List) ? value.integers() : std::vector{value.integer()};
  Tensor t = Tensor::empty(DType::Int64, value.is(Tag::List) ? Shape{std::ssize(values)} : Shape{});
  std::ranges::copy(values, t.data<int64_t>());
  return t;
}

Tensor mask_of(const Value& value) {
  if (value.is(Tag::Array)) return value.array();
  if (!value.is(Tag::List)) return value.tensor();
  if (const std::optional<Tensor> many = value.many_numbers(true)) return *many;
  if (const std::optional<Tensor> nested = stacked_rows(value, mask_of)) return *nested;
  const std::vector<Value> entries = value.list();
  Tensor mask = Tensor::empty(DType::Bool, {std::ssize(entries)});
  bool* next = mask.data<bool>();
  for (const Value& entry : entries) *next++ = entry.scalar().real() != 0;
  return mask;
}

std::vector<Tensor> parts_of(const Value& list) {
  std::vector<Tensor> parts;
  for (const Value& part : list.list()) {
    if (!part.is(Tag::Tensor)) list.refuse("made of tensors");
    parts.push_back(part.tensor());
  }
  return parts;
}

void bind_concat(Call& call) {
  const Value list = call.arg(0, "the list");
  const Value axis = call.arg(1, "axis");
  if (const std::optional<Tensor> joined = join_alike(list, axis, false)) return call.give(*joined);
  std::vector<Tensor> parts = parts_of(list);
  for (Tensor& part : parts) part = flat_if_null(part, axis);
  call.give(concat(parts, axis.integer(0)));
}

void bind_stack(Call& call) {
  const Value list = call.arg(0, "the list");
  const Value axis = call.arg(1, "axis");
  if (const std::optional<Tensor> joined = join_alike(list, axis, true)) return call.give(*joined);
  call.give(stack(parts_of(list), axis_not_null(axis, 0)));
}

void bind_take(Call& call) {
  PickedTensor source(call.arg(0, "this"));
  const Tensor indices = integers_of(call.arg(1, "indices"));
  const std::optional<int64_t> axis = call.arg(2, "axis").optional_integer();
  // To be read flat, a tensor is reshaped, scales and all.
  call.give(source.settle(take(axis ? source.tensor() : source.settle(source.tensor()), indices, axis)));
}

void bind_take_along_axis(Call& call) {
  const Value axis = call.arg(2, "axis");
  call.give(take_along_axis(flat_if_null(call.self(), axis), integers_of(call.arg(1, "indices")),
                            axis.integer(-1)));
}

template <void (*Put)(const Tensor&, const Tensor&, const Tensor&, int64_t, Combine)>
void bind_put(Call& call) {
  const Tensor t = call.arg(0, "this").target();
  const Value axis = call.arg(3, "axis");
  const Value options = call.arg(4, "options").options({"reduce"});
  Put(t, integers_of(call.arg(1, "indices")), tensor_or_values(call.arg(2, "values"), t.dtype()),
      // On a matrix, put() without an axis could mean NumPy's flat positions or PyTorch's rows.
      Put == put && t.rank() != 1 ? axis.integer() : axis_not_null(axis, -1),
      options["reduce"].choice(kernels::kCombineNames, Combine::Replace));
}

void bind_compress(Call& call) {
  call.give(compress(call.self(), mask_of(call.arg(1, "mask")), call.arg(2, "axis").optional_integer()));
}

void bind_nonzero(Call& call) { call.give(nonzero(call.self())); }

// As in NumPy, the widths broadcast to a pair for each axis.
void bind_pad(Call& call) {
  const Tensor t = call.self();
  const Value widths = call.arg(1, "widths");
  const Value options = call.arg(2, "options").options({"mode", "value"});
  std::vector<Value> pairs = widths.is(Tag::List) ? widths.list() : std::vector<Value>();
  if (pairs.empty() ? t.rank() > 0 || !widths.is(Tag::List) : pairs[0].is_scalar()) pairs = {widths};
  Dims before;
  Dims after;
  for (const Value& entry : pairs) {
    const Dims pair = entry.dims();
    if (pair.empty() || pair.rank() > 2)
      widths.refuse("a width, [before, after], or such a pair for each axis");
    for (int copies = pairs.size() == 1 ? t.rank() : 1; copies > 0; --copies) {
      before.push_back(pair[0]);
      after.push_back(pair.back());
    }
  }
  const Value value = options["value"];
  call.give(pad(t, before, after, options["mode"].choice(kPadModeNames, PadMode::Constant),
                value.is_given() ? std::optional(value.scalar()) : std::nullopt));
}

void bind_tile(Call& call) { call.give(tile(call.self(), call.arg(1, "reps").dims())); }

void bind_repeat(Call& call) {
  call.give(repeat(call.self(), integers_of(call.arg(1, "counts")), call.arg(2, "axis").optional_integer()));
}

}  // namespace

EMSCRIPTEN_BINDINGS(rearrange) {
  expose<bind_concat>("concat");
  expose<bind_stack>("stack");
  expose<bind_take>("take");
  expose<bind_take_along_axis>("takeAlongAxis");
  expose<bind_put<put_along_axis>>("putAlongAxis");
  expose<bind_put<put>>("put");
  expose<bind_compress>("compress");
  expose<bind_nonzero>("nonzero");
  expose<bind_pad>("pad");
  expose<bind_tile>("tile");
  expose<bind_repeat>("repeat");
}

}  // namespace tensorlane::bindings
