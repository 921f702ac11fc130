#include "ops/copy.h"

#include "bindings/call.h"
#include "bindings/elementwise_call.h"
#include "bindings/operand.h"

namespace tensorlane::bindings {
namespace {

void bind_clone(Call& call) { call.give(clone(call.self())); }

void bind_astype(Call& call) {
  const CastRule rule = cast_rule_of(call.arg(2, "options"));
  call.give(astype(call.self(), call.arg(1, "dtype").dtype(), rule));
}

void bind_copy_to(Call& call) { copy_to(call.self(), call.arg(1, "the destination").target()); }

void bind_assign(Call& call) {
  const Tensor to = call.arg(0, "this").target();
  const Value from = call.arg(1, "the source");
  if (from.is_scalar()) return fill(to, from.scalar());
  if (from.is(Tag::List)) return assign(to, tensor_or_values(from, to.dtype()));
  if (!from.is(Tag::Tensor)) from.refuse("a number, an array of numbers or a tensor, which tensor() makes");
  assign(to, from.tensor());
}

}  // namespace

EMSCRIPTEN_BINDINGS(copy) {
  expose<bind_clone>("clone");
  expose<bind_astype>("astype");
  expose<bind_copy_to>("copyTo");
  expose<bind_assign>("assign");
}

}  // namespace tensorlane::bindings
