#include "ops/reduce.h"

#include <cmath>

#include "bindings/call.h"
#include "ops/normalization.h"

namespace tensorlane::bindings {
namespace {

void bind_reduce(Call& call) {
  const auto kind = static_cast<Reduction>(call.arg(1, "op").number());
  const Value given = call.arg(3, "options");
  const bool has_ddof = kind == Reduction::Variance || kind == Reduction::Std;
  const Value options = has_ddof ? given.options({"keepDims", "ddof"}) : given.options({"keepDims"});
  const double ddof = options["ddof"].number(0);
  if (!std::isfinite(ddof)) options["ddof"].refuse("a finite number");
  call.give(reduce(kind, call.self(), call.arg(2, "axis").optional_dims(),
                   {options["keepDims"].boolean(false), ddof}));
}

template <Tensor (*Accumulate)(const Tensor&, std::optional<int64_t>)>
void bind_running(Call& call) {
  call.give(Accumulate(call.self(), call.arg(1, "axis").optional_integer()));
}

template <Tensor (*Normalize)(const Tensor&, const Dims&)>
void bind_normalization(Call& call) {
  const Tensor t = call.self();
  const Value axis = call.arg(1, "axis");
  Dims axes = axis.is(Tag::Null) ? Dims{} : axis.optional_dims().value_or(Dims{-1});
  while (axis.is(Tag::Null) && axes.rank() < t.rank()) axes.push_back(axes.rank());
  call.give(Normalize(t, axes));
}

}  // namespace

EMSCRIPTEN_BINDINGS(reduce) {
  expose<bind_reduce>("reduce");
  expose<bind_running<cumsum>>("cumsum");
  expose<bind_running<cumprod>>("cumprod");
  expose<bind_normalization<softmax>>("softmax");
  expose<bind_normalization<log_softmax>>("logSoftmax");
  expose<bind_normalization<l2_normalize>>("l2Normalize");
}

}  // namespace tensorlane::bindings
