#include "audio/bindings/arguments.h"

#include <array>

namespace tensorlane::bindings {
namespace {

Tensor input_of(const Call& call, int inner, const Shape& empty) {
  const std::string_view name = TimedCall::is_stream(call) ? "the block"
                                : inner == 1               ? "the wave"
                                                           : "the spectrum";
  const Value state = call.arg(2, "state");
  const bool is_absent = TimedCall::is_stream(call) && call.arg(0, name).is(Tag::Boolean);
  if (!state.is_given())
    return is_absent ? Tensor::empty(DType::Float32, empty) : signal_argument(call, name);
  Tensor kept = state["kept"].tensor();
  return is_absent ? kept : audio::continued(kept, signal_argument(call, name), inner);
}

}  // namespace

Tensor signal_argument(const Call& call, std::string_view name) {
  const Value signal = call.arg(0, name);
  if (signal.is(Tag::Tensor)) return signal.tensor();
  if (!signal.is(Tag::Array) || !is_float(signal.array().dtype()))
    signal.refuse("a tensor or a Float32Array");
  return signal.array();
}

Value options_argument(const Call& call, std::string_view names, std::string_view more_names) {
  std::array<std::string_view, 32> keys;
  size_t count = 0;
  for (std::string_view rest : {names, more_names}) {
    while (!rest.empty()) {
      size_t length = 0;
      while (length < rest.size() && rest[length] != ' ') ++length;
      keys[count++] = {rest.data(), length};
      rest.remove_prefix(std::min(length + 1, rest.size()));
    }
  }
  return call.arg(1, "options").options(std::span(keys.data(), count));
}

TimedCall::TimedCall(Call& call, int inner, const Shape& empty)
    : call_(call), inner_(inner), input_(input_of(call, inner, empty)) {
  const Value state = call.arg(2, "state");
  first_ = state["first"].integer(0);
  progress_ = {first_, state["done"].integer(0), call.arg(3, "isLast").boolean(true)};
}

void TimedCall::give(const Tensor& result) const {
  if (!is_stream(call_)) return call_.give(result);
  const Tensor kept = audio::left_over(input_, progress_.first - first_, inner_);
  const Record record = call_.give_record();
  record["result"].give(result);
  const Record state = record["state"].give_record();
  state["kept"].give(kept);
  state["first"].give_number(progress_.first);
  state["done"].give_number(progress_.done);
}

}  // namespace tensorlane::bindings
