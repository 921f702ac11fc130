#include "bindings/call.h"
#include "bindings/operand.h"
#include "bindings/seed.h"
#include "stats/logits.h"
#include "stats/multinomial.h"

namespace tensorlane::bindings {
namespace {

using namespace stats;

void bind_multinomial(Call& call) {
  const Value options = call.arg(2, "options").options({"seed", "replacement"});
  call.give(multinomial(reals_of(call.arg(0, "the weights")), call.arg(1, "count").integer(),
                        seed_of(options["seed"], call.arg(3, "seed")),
                        options["replacement"].boolean(false)));
}

// Only a draw takes the last.
constexpr std::array<std::string_view, 7> kLogitKeys = {
    "previous", "repetitionPenalty", "temperature", "topK", "topP", "minP", "seed"};

template <bool Draws>
void bind_logits(Call& call) {
  const Tensor logits = reals_of(call.arg(0, "the logits"));
  const Value options =
      call.arg(1, "options").options(std::span(kLogitKeys).first(kLogitKeys.size() - (Draws ? 0 : 1)));
  const LogitRules rules{options["repetitionPenalty"].number(1), options["temperature"].number(1),
                         options["topK"].limit().value_or(0), options["topP"].number(1),
                         options["minP"].number(0)};
  std::optional<Tensor> previous;
  if (options["previous"].is_given()) previous = tensor_or_values(options["previous"], DType::Int64);
  call.give(Draws ? sample_logits(logits, rules, seed_of(options["seed"], call.arg(2, "seed")), previous)
                  : filter_logits(logits, rules, previous));
}

}  // namespace

EMSCRIPTEN_BINDINGS(sampling) {
  expose<bind_multinomial>("multinomial");
  expose<bind_logits<false>>("filterLogits");
  expose<bind_logits<true>>("sampleLogits");
}

}  // namespace tensorlane::bindings
