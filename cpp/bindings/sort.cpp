#include "ops/sort.h"

#include "bindings/axis.h"
#include "bindings/call.h"

namespace tensorlane::bindings {
namespace {

template <Tensor (*Sort)(const Tensor&, int64_t, bool)>
void bind_sort(Call& call) {
  const Value axis = call.arg(1, "axis");
  const Value options = call.arg(2, "options").options({"descending"});
  call.give(Sort(flat_if_null(call.self(), axis), axis.integer(-1), options["descending"].boolean(false)));
}

void bind_topk(Call& call) {
  const int64_t k = call.arg(1, "k").integer();
  const Value options = call.arg(2, "options").options({"axis", "largest"});
  const TopK top = topk(call.self(), k, axis_not_null(options["axis"], -1), options["largest"].boolean(true));
  const Record result = call.give_record();
  result["values"].give(top.values);
  result["indices"].give(top.indices);
}

}  // namespace

EMSCRIPTEN_BINDINGS(sort) {
  expose<bind_sort<sort>>("sort");
  expose<bind_sort<argsort>>("argsort");
  expose<bind_topk>("topk");
}

}  // namespace tensorlane::bindings
