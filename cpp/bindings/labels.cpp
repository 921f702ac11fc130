#include "ops/labels.h"

#include "bindings/call.h"

namespace tensorlane::bindings {
namespace {

// The labels stay in JavaScript, which passes only their count.
void bind_label_scores(Call& call) {
  const Value options = call.arg(2, "options").options({"top"});
  const RankedScores best = rank_scores(call.arg(0, "scores").tensor(),
                                        call.arg(1, "the label count").integer(), options["top"].limit());
  call.give_list(2);
  call.give_array(best.indices);
  call.give_array(best.scores);
}

}  // namespace

EMSCRIPTEN_BINDINGS(labels) { expose<bind_label_scores>("labelScores"); }

}  // namespace tensorlane::bindings
