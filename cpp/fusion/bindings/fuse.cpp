#include <array>
#include <string_view>
#include <vector>

#include "bindings/call.h"
#include "bindings/elementwise_call.h"
#include "fusion/chain.h"

namespace tensorlane::bindings {
namespace {

enum class Kind : uint8_t { Unary, Binary, Clip, Where, Cast };
constexpr std::array<std::string_view, 5> kKindNames = {"unary", "binary", "clip", "where", "astype"};

// A step is an op's name, its binding, and for each of three arguments a pair: the number of the step whose
// result it is, or else its value. See js/src/fusion/trace.ts.
constexpr size_t kStepLength = 8;

class TracedChain {
 public:
  explicit TracedChain(const Value& steps) : TracedChain(steps.list()) {}

  Tensor run(const Value& result, const Tensor* out) { return chain_.run(read_result(result), out); }

  // The number of a step, or a tensor.
  Tensor read_result(const Value& result) const {
    return result.is(Tag::Number) ? results_[result.integer()] : result.tensor();
  }

 private:
  explicit TracedChain(const std::vector<Value>& steps) : chain_(steps.size() / kStepLength) {
    for (size_t at = 0; at < steps.size(); at += kStepLength) {
      try {
        results_.push_back(add(std::span(steps).subspan(at, kStepLength)));
      } catch (const Error& error) {
        fail(error.code(), "{}: {}", steps[at].string(), error.what());
      }
    }
  }

  Tensor add(std::span<const Value> step) {
    const auto kind = step[1].choice<Kind>(kKindNames);
    const auto arg = [&](size_t k) -> OperandArg {
      const Value& maker = step[2 + 2 * k];
      return {step[3 + 2 * k], maker.is_given() ? &results_[maker.integer()] : nullptr};
    };
    ElementwiseCall op;
    switch (kind) {
      case Kind::Unary:
        return chain_.add(op.read_unary(op_of(arg(1).value), arg(0)));
      case Kind::Binary:
        return chain_.add(op.read_binary(op_of(arg(1).value), arg(0), arg(2)));
      case Kind::Clip:
        return chain_.add(op.read_clip(arg(0), arg(1), arg(2)));
      case Kind::Where:
        return chain_.add(op.read_where(arg(0), arg(1), arg(2)));
      case Kind::Cast:
        break;
    }
    return chain_.add_cast(op.tensor(arg(0)), arg(1).value.dtype(), cast_rule_of(arg(2).value));
  }

  Chain chain_;
  std::vector<Tensor> results_;
};

void bind_run_chain(Call& call) {
  TracedChain chain(call.arg(0, "an argument"));
  const std::optional<Tensor> out = out_option(call.arg(2, "options"));
  call.give_unless(out, chain.run(call.arg(1, "the result"), out ? &*out : nullptr));
}

void bind_chain_layout(Call& call) {
  call.give_layout(TracedChain(call.arg(0, "an argument")).read_result(call.arg(1, "the result")).info());
}

}  // namespace

EMSCRIPTEN_BINDINGS(fuse) {
  expose<bind_run_chain>("runChain");
  expose<bind_chain_layout>("chainLayout");
}

}  // namespace tensorlane::bindings
