#include "ops/labels.h"

#include "bindings/call.h"

namespace tensorlane::bindings {
namespace {

// The labels stay in JavaScript, which passes only their count.
void bind_label_scores(Call& call) {
  const Value options = call.arg(2, "options").options({"top"});
  const RankedScores best = rank_scores(call.arg(0, "scores").tensor(),
                                        call.arg(1, "the label count").integer(), options["top"].limit());
  const Record result = call.give_record();
  result["indices"].give_array(best.indices);
  result["values"].give_array(best.scores);
}

}  // namespace

EMSCRIPTEN_BINDINGS(labels) { expose<bind_label_scores>("labelScores"); }

}  // namespace tensorlane::bindings
