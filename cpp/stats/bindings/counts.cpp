#include "bindings/call.h"
#include "bindings/operand.h"
#include "ops/create.h"
#include "stats/count.h"
#include "stats/quantile.h"

namespace tensorlane::bindings {
namespace {

using namespace stats;

void bind_bincount(Call& call) {
  const Tensor t = tensor_or_values(call.arg(0, "t"), DType::Int64);
  const Value options = call.arg(1, "options").options({"weights", "length"});
  const Value weights = options["weights"];
  const std::optional<int64_t> length = options["length"].optional_integer();
  if (!weights.is_given()) return call.give(bincount(t, length));
  const Tensor values = reals_of(weights);
  call.give(bincount(t, length, &values, real_dtype({weights})));
}

Histogram histogram_by(const Tensor& t, const Value& bins, const Value& range) {
  if (bins.is_given() && !bins.is_scalar()) {
    if (range.is_given()) range.refuse("left out when bins holds the edges");
    return histogram(t, reals_of(bins));
  }
  if (!range.is_given()) return histogram(t, bins.integer(10));
  const std::vector<double> ends = range.numbers();
  if (ends.size() != 2) range.refuse("[low, high]");
  return histogram(t, bins.integer(10), std::pair(ends[0], ends[1]));
}

void bind_histogram(Call& call) {
  const Value options = call.arg(1, "options").options({"bins", "range"});
  const Histogram found = histogram_by(call.arg(0, "t").tensor(), options["bins"], options["range"]);
  const Record result = call.give_record();
  result["counts"].give(found.counts);
  result["edges"].give(found.edges);
}

// The axes and the options follow the argument at `last`.
void give_quantile(Call& call, const Tensor& shares, size_t last) {
  call.give(quantile(call.arg(0, "t").tensor(), shares, call.arg(last + 1, "axis").optional_dims(),
                     call.arg(last + 2, "options").options({"keepDims"})["keepDims"].boolean(false)));
}

void bind_quantile(Call& call) { give_quantile(call, reals_of(call.arg(1, "q")), 1); }
void bind_median(Call& call) { give_quantile(call, full({}, 0.5), 0); }

}  // namespace

EMSCRIPTEN_BINDINGS(counts) {
  expose<bind_bincount>("bincount");
  expose<bind_histogram>("histogram");
  expose<bind_quantile>("quantile");
  expose<bind_median>("median");
}

}  // namespace tensorlane::bindings
