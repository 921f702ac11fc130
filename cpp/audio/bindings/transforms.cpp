#include "audio/bindings/arguments.h"
#include "audio/fft.h"
#include "audio/resample.h"
#include "audio/windows.h"

namespace tensorlane::bindings {
namespace {

using namespace audio;

// The third argument is the FftKind.
void bind_fft(Call& call) {
  const Tensor t = signal_argument(call, "the input");
  const Value options = options_argument(call, "n axis norm");
  call.give(fft(static_cast<FftKind>(call.arg(2, "kind").integer()), t, options["n"].optional_integer(),
                options["axis"].integer(-1), options["norm"].choice(kFftNormNames, FftNorm::Backward)));
}

// The third argument is 0 for Hann, 1 for Hamming and 2 for Blackman.
void bind_cosine_window(Call& call) {
  const int64_t kind = call.arg(2, "kind").integer();
  const Value options = options_argument(call, "periodic dtype", kind == 1 ? "alpha beta" : "");
  const CosineTerms hamming = {options["alpha"].number(kHamming.constant),
                               options["beta"].number(kHamming.first), 0};
  call.give(cosine_window(kind == 0   ? kHann
                          : kind == 1 ? hamming
                                      : kBlackman,
                          call.arg(0, "n").integer(), options["periodic"].boolean(true),
                          options["dtype"].dtype(DType::Float32)));
}

void bind_resample(Call& call) {
  TimedCall timed(call);
  const Value options = options_argument(call, "from to lowpassFilterWidth rolloff resamplingMethod beta");
  ResampleOptions given{options["from"].integer(), options["to"].integer()};
  given.lowpass_filter_width = options["lowpassFilterWidth"].integer(given.lowpass_filter_width);
  given.rolloff = options["rolloff"].number(given.rolloff);
  given.window = options["resamplingMethod"].choice(kSincWindowNames, given.window);
  given.beta = options["beta"].number(given.beta);
  timed.give(resample(timed.input(), given, timed.progress()));
}

}  // namespace

EMSCRIPTEN_BINDINGS(audio_transforms) {
  expose<bind_fft>("fft");
  expose<bind_cosine_window>("cosineWindow");
  expose<bind_resample>("resample");
}

}  // namespace tensorlane::bindings
