#pragma once

#include <string_view>

#include "audio/stream.h"
#include "bindings/call.h"

namespace tensorlane::bindings {

// The first argument: a tensor, a Float32Array or a Float64Array. Other typed arrays are refused, since they
// are more likely the bytes of a file than samples.
Tensor signal_argument(const Call& call, std::string_view name = "the wave");

// The second argument, which may have the keys that `names` has between single spaces. The core holds the
// static data of every family, and one text takes far less of it than a list.
Value options_argument(const Call& call, std::string_view names, std::string_view more_names = {});

// An op over time. The arguments are its input and options, and for a stream what its last call gave as
// `state`, and whether the signal ends. A stream passes false for no input, and is given { result, state }.
class TimedCall {
 public:
  // Time is `inner` axes from the end. A stream that has had no input stands for one of shape `empty`.
  explicit TimedCall(Call& call, int inner = 1, const Shape& empty = {0});

  static bool is_stream(const Call& call) { return call.arg(3, "isLast").is_given(); }

  const Tensor& input() const { return input_; }
  audio::Progress* progress() { return is_stream(call_) ? &progress_ : nullptr; }
  void give(const Tensor& result) const;

 private:
  Call& call_;
  int inner_;
  Tensor input_;
  audio::Progress progress_;
  int64_t first_ = 0;
};

}  // namespace tensorlane::bindings
