#include "bindings/call.h"
#include "bindings/operand.h"
#include "stats/hamming.h"
#include "stats/search.h"

namespace tensorlane::bindings {
namespace {

using namespace stats;

// Plain values take the dtype of the other operand, as in a comparison.
Tensor compared_with(const Value& value, const Value& other) {
  const bool has_dtype = other.is(Tag::Tensor) || other.is(Tag::Array);
  return tensor_or_values(value, has_dtype ? reals_of(other).dtype() : DType::Float64, DType::Float64);
}

void bind_search_sorted(Call& call) {
  const Value sorted = call.arg(0, "sorted");
  const Value values = call.arg(1, "values");
  const Side side = call.arg(2, "options").options({"side"})["side"].choice(kSideNames, Side::Left);
  call.give(search_sorted(compared_with(sorted, values), compared_with(values, sorted), side));
}

void bind_is_in(Call& call) {
  const Value t = call.arg(0, "t");
  const Value values = call.arg(1, "values");
  call.give(is_in(compared_with(t, values), compared_with(values, t)));
}

void bind_interp(Call& call) {
  const Value x = call.arg(0, "x");
  const Value xs = call.arg(1, "xs");
  const Value ys = call.arg(2, "ys");
  call.give(interp(reals_of(x), reals_of(xs), reals_of(ys), real_dtype({x, xs, ys})));
}

void bind_unique(Call& call) {
  const Unique found = unique(call.arg(0, "t").tensor());
  const Record result = call.give_record();
  result["values"].give(found.values);
  result["counts"].give(found.counts);
  result["inverse"].give(found.inverse);
}

void bind_hamming(Call& call) {
  const Tensor codes = tensor_or_values(call.arg(0, "codes"), DType::UInt8);
  call.give(hamming(codes, tensor_or_values(call.arg(1, "query"), codes.dtype())));
}

}  // namespace

EMSCRIPTEN_BINDINGS(lookups) {
  expose<bind_search_sorted>("searchSorted");
  expose<bind_is_in>("isIn");
  expose<bind_interp>("interp");
  expose<bind_unique>("unique");
  expose<bind_hamming>("hamming");
}

}  // namespace tensorlane::bindings
