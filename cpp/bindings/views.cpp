#include "core/views.h"

#include <cmath>

#include "bindings/call.h"
#include "bindings/lent_layout.h"
#include "ops/copy.h"

namespace tensorlane::bindings {
namespace {

// As for Array.prototype.slice, an infinite bound is the end.
std::optional<int64_t> bound_of(const Value& value) {
  if (value.is(Tag::Number) && std::isinf(value.number())) return value.number() < 0 ? -kMaxCount : kMaxCount;
  return value.optional_integer();
}

IndexSpec index_spec(const Value& value) {
  if (value.is(Tag::Null)) return {IndexSpec::Kind::NewAxis};
  if (value.is(Tag::String)) return IndexSpec::parse(value.string());
  if (value.is(Tag::Number) || value.is(Tag::BigInt)) return {IndexSpec::Kind::Position, value.integer()};
  if (!value.is(Tag::Record)) {
    value.refuse("an integer, a string such as '1:5', null or { start, stop, step }; take() picks by a list");
  }
  const Value range = value.options({"start", "stop", "step"});
  return {IndexSpec::Kind::Range,
          0,
          {bound_of(range["start"]), bound_of(range["stop"]), range["step"].integer(1)}};
}

// Binds a layout rule, which gets the layout of `this` and reads its further arguments.
template <TensorInfo (*Rule)(const TensorInfo&, const Call&)>
void bind_view(Call& call) {
  const Tensor t = call.self();
  call.give(t.view(Rule(t.info(), call)));
}

[[gnu::noinline]] void give_part(Call& call, TensorInfo (*rule)(const TensorInfo&, const Call&)) {
  PickedTensor source(call.arg(0, "this"));
  call.give(source.settle(source.tensor().view(rule(source.tensor().info(), call))));
}

// As bind_view(), for a rule that may keep only a few of the tensor's scales.
template <TensorInfo (*Rule)(const TensorInfo&, const Call&)>
void bind_part(Call& call) {
  is_lent(call.arg(0, "this")) ? give_part(call, Rule) : bind_view<Rule>(call);
}

void give_views(Call& call, const Tensor& t, const std::vector<TensorInfo>& layouts) {
  call.give_list(layouts.size());
  for (const TensorInfo& layout : layouts) call.give(t.view(layout));
}

TensorInfo index_rule(const TensorInfo& info, const Call& call) {
  std::vector<IndexSpec> specs;
  for (const Value& spec : call.arg(1, "an index").list()) specs.push_back(index_spec(spec));
  return views::index(info, specs);
}

TensorInfo slice_rule(const TensorInfo& info, const Call& call) {
  const Value options = call.arg(3, "options").options({"axis", "step"});
  const Slice range{bound_of(call.arg(1, "start")), bound_of(call.arg(2, "stop")),
                    options["step"].integer(1)};
  return views::slice(info, options["axis"].integer(0), range);
}

TensorInfo region_rule(const TensorInfo& info, const Call& call) {
  return views::region(info, call.arg(1, "begin").dims(), call.arg(2, "end").dims());
}

template <TensorInfo (*Rule)(const TensorInfo&, const std::optional<Dims>&)>
TensorInfo axes_rule(const TensorInfo& info, const Call& call) {
  return Rule(info, call.arg(1, "axes").optional_dims());
}

TensorInfo transpose_rule(const TensorInfo& info, const Call& call) {
  const Value axes = call.arg(1, "axes");
  const std::optional<Dims> order = axes.optional_dims();
  // Most likely PyTorch's transpose(a, b).
  if (order && order->rank() <= 2 && order->rank() < info.rank())
    axes.refuse("an array with each axis (to exchange two, use swapAxes())");
  return views::transpose(info, order);
}

TensorInfo swap_axes_rule(const TensorInfo& info, const Call& call) {
  return views::swap_axes(info, call.arg(1, "each axis").integer(), call.arg(2, "each axis").integer());
}

TensorInfo move_axis_rule(const TensorInfo& info, const Call& call) {
  return views::move_axis(info, call.arg(1, "each axis").integer(), call.arg(2, "each axis").integer());
}

TensorInfo diagonal_rule(const TensorInfo& info, const Call& call) {
  const Value options = call.arg(1, "options").options({"offset", "axes"});
  const Dims axes = options["axes"].optional_dims().value_or(Dims{0, 1});
  if (axes.rank() != 2) options["axes"].refuse("two axes");
  return views::diagonal(info, options["offset"].integer(0), axes[0], axes[1]);
}

TensorInfo sliding_window_rule(const TensorInfo& info, const Call& call) {
  const Value options = call.arg(2, "options").options({"step", "axis"});
  return views::sliding_window(info, call.arg(1, "size").integer(), options["step"].integer(1),
                               options["axis"].integer(-1));
}

TensorInfo expand_dims_rule(const TensorInfo& info, const Call& call) {
  return views::expand_dims(info, call.arg(1, "axis").dims());
}

TensorInfo broadcast_rule(const TensorInfo& info, const Call& call) {
  return views::broadcast_to(info, call.arg(1, "shape").shape());
}

TensorInfo bitcast_rule(const TensorInfo& info, const Call& call) {
  return views::bitcast(info, call.arg(1, "dtype").dtype());
}

void bind_reshape(Call& call) {
  const Value shape = call.arg(1, "shape");
  // reshape(2, 3) must not pass for reshape([2]).
  if (shape.is(Tag::Number)) shape.refuse("an array of lengths, such as [2, 3]");
  call.give(reshape(call.self(), shape.dims()));
}

void bind_flatten(Call& call) {
  const Tensor t = call.self();
  call.give(reshape(t, views::flattened_shape(t.shape(), call.arg(1, "first").integer(0),
                                              call.arg(2, "last").integer(-1))));
}

void bind_split(Call& call) {
  const Tensor t = call.self();
  const Value parts = call.arg(1, "parts");
  const int64_t axis = call.arg(2, "axis").integer(0);
  give_views(call, t,
             parts.is(Tag::Number) ? views::split(t.info(), parts.integer(), axis)
                                   : views::split_at(t.info(), parts.integers(), axis));
}

void bind_unstack(Call& call) {
  const Tensor t = call.self();
  give_views(call, t, views::unstack(t.info(), call.arg(1, "axis").integer(0)));
}

}  // namespace

EMSCRIPTEN_BINDINGS(views) {
  expose<bind_part<index_rule>>("index");
  expose<bind_part<slice_rule>>("slice");
  expose<bind_view<region_rule>>("region");
  expose<bind_view<transpose_rule>>("transpose");
  expose<bind_view<swap_axes_rule>>("swapAxes");
  expose<bind_view<move_axis_rule>>("moveAxis");
  expose<bind_view<diagonal_rule>>("diagonal");
  expose<bind_view<sliding_window_rule>>("slidingWindow");
  expose<bind_view<axes_rule<views::squeeze>>>("squeeze");
  expose<bind_view<axes_rule<views::flip>>>("flip");
  expose<bind_view<expand_dims_rule>>("expandDims");
  expose<bind_view<broadcast_rule>>("broadcastTo");
  expose<bind_view<bitcast_rule>>("bitcast");
  expose<bind_reshape>("reshape");
  expose<bind_flatten>("flatten");
  expose<bind_split>("split");
  expose<bind_unstack>("unstack");
}

}  // namespace tensorlane::bindings
