#include "audio/bindings/arguments.h"
#include "audio/kaldi.h"
#include "audio/mel.h"

namespace tensorlane::bindings {
namespace {

using namespace audio;

constexpr std::string_view kFrameKeys = "fftSize hop window winLength center";

StftOptions read_frames(const Value& options, PadMode usual_mode) {
  StftOptions frames;
  frames.fft_size = options["fftSize"].integer();
  frames.hop = options["hop"].integer();
  frames.window_length = options["winLength"].optional_integer();
  if (const Value window = options["window"]; window.is_given())
    frames.window.emplace(window.tensor_or_numbers());
  frames.center = options["center"].boolean(true);
  frames.pad_mode = options["padMode"].choice(kPadModeNames, usual_mode);
  frames.is_normalized = options["normalized"].boolean(false);
  frames.is_one_sided = options["onesided"].boolean(true);
  return frames;
}

// As in Python, null is no norm.
MelOptions read_mel(const Value& options) {
  MelOptions mel;
  mel.sample_rate = options["sampleRate"].number();
  mel.mels = options["mels"].integer();
  mel.min_hz = options["minHz"].number(0);
  mel.max_hz = options["maxHz"].number(mel.sample_rate / 2);
  mel.scale = options["scale"].choice(kMelScaleNames, mel.scale);
  const Value norm = options["norm"];
  if (norm.is(Tag::Number)) {
    mel.norm = MelNorm::Lp;
    mel.norm_order = norm.number();
  } else {
    mel.norm = norm.choice(kMelNormNames, norm.is(Tag::Null) ? MelNorm::None : MelNorm::Slaney);
  }
  return mel;
}

void bind_stft(Call& call) {
  TimedCall timed(call);
  const Value options = options_argument(call, kFrameKeys, "padMode normalized onesided");
  timed.give(stft(timed.input(), read_frames(options, PadMode::Reflect), timed.progress()));
}

void bind_istft(Call& call) {
  const Value options = options_argument(call, kFrameKeys, "length normalized onesided");
  const StftOptions frames = read_frames(options, PadMode::Reflect);
  TimedCall timed(call, 2, {std::max(frames.bins(), int64_t{0}), 0, 2});
  timed.give(istft(timed.input(), frames, options["length"].optional_integer(), timed.progress()));
}

// The options are its second argument, as they are of the others.
void bind_mel_filters(Call& call) {
  const Value options = options_argument(call, "fftSize", "sampleRate mels minHz maxHz scale norm");
  call.give(mel_filters(read_mel(options), options["fftSize"].integer()));
}

void bind_mel_spectrogram(Call& call) {
  TimedCall timed(call);
  const Value options =
      options_argument(call, kFrameKeys, "padMode power sampleRate mels minHz maxHz scale norm");
  timed.give(mel_spectrogram(timed.input(), read_frames(options, PadMode::Constant), read_mel(options),
                             options["power"].number(2), timed.progress()));
}

// As in Python, null is no limit for topDb, and all axes.
void bind_power_to_db(Call& call) {
  const Tensor t = signal_argument(call, "the input");
  const Value options = options_argument(call, "ref amin topDb axes");
  DecibelOptions given;
  const Value reference = options["ref"];
  const bool is_largest = reference.is(Tag::String) && reference.string() == "max";
  if (!is_largest && reference.is_given() && !reference.is(Tag::Number))
    reference.refuse("a number or 'max'");
  given.reference = is_largest ? std::nullopt : std::optional(reference.number(1));
  given.least = options["amin"].number(given.least);
  given.top_db =
      options["topDb"].is(Tag::Null) ? std::nullopt : std::optional(options["topDb"].number(*given.top_db));
  given.axes = options["axes"].optional_dims();
  if (options["axes"].is(Tag::Null)) {
    given.axes.emplace();
    for (int axis = 0; axis < t.rank(); ++axis) given.axes->push_back(axis);
  }
  call.give(power_to_db(t, given));
}

void bind_whisper_features(Call& call) {
  const Tensor wave = signal_argument(call);
  const Value options = options_argument(call, "mels chunkLength");
  call.give(whisper_features(wave, options["mels"].integer(80), options["chunkLength"].integer(30)));
}

KaldiOptions read_kaldi(const Call& call) {
  const Value options = options_argument(call,
                                         "sampleRate mels channel frameLength frameShift dither seed "
                                         "preemphasisCoefficient windowType blackmanCoeff "
                                         "energyFloor lowFreq highFreq vtlnLow vtlnHigh vtlnWarp snipEdges "
                                         "removeDcOffset roundToPowerOfTwo usePower "
                                         "useLogFbank useEnergy rawEnergy htkCompat",
                                         TimedCall::is_stream(call) ? "" : "subtractMean minDuration");
  const auto number = [&](const char* key, double& value) { value = options[key].number(value); };
  const auto flag = [&](const char* key, bool& value) { value = options[key].boolean(value); };
  KaldiOptions given;
  given.mels = options["mels"].integer(given.mels);
  given.channel = options["channel"].integer(given.channel);
  given.seed = static_cast<uint64_t>(options["seed"].integer(0));
  given.window_type = options["windowType"].choice(kKaldiWindowNames, given.window_type);
  number("sampleRate", given.sample_rate);
  number("frameLength", given.frame_length);
  number("frameShift", given.frame_shift);
  number("minDuration", given.min_duration);
  number("dither", given.dither);
  number("preemphasisCoefficient", given.preemphasis_coefficient);
  number("blackmanCoeff", given.blackman_coeff);
  number("energyFloor", given.energy_floor);
  number("lowFreq", given.low_freq);
  number("highFreq", given.high_freq);
  number("vtlnLow", given.vtln_low);
  number("vtlnHigh", given.vtln_high);
  number("vtlnWarp", given.vtln_warp);
  flag("snipEdges", given.snip_edges);
  flag("removeDcOffset", given.remove_dc_offset);
  flag("roundToPowerOfTwo", given.round_to_power_of_two);
  flag("usePower", given.use_power);
  flag("useLogFbank", given.use_log_fbank);
  flag("useEnergy", given.use_energy);
  flag("rawEnergy", given.raw_energy);
  flag("htkCompat", given.htk_compat);
  flag("subtractMean", given.subtract_mean);
  return given;
}

void bind_kaldi_fbank(Call& call) {
  TimedCall timed(call);
  timed.give(kaldi_fbank(timed.input(), read_kaldi(call), timed.progress()));
}

}  // namespace

EMSCRIPTEN_BINDINGS(spectrograms) {
  expose<bind_stft>("stft");
  expose<bind_istft>("istft");
  expose<bind_mel_filters>("melFilters");
  expose<bind_mel_spectrogram>("melSpectrogram");
  expose<bind_power_to_db>("powerToDb");
  expose<bind_whisper_features>("whisperFeatures");
  expose<bind_kaldi_fbank>("kaldiFbank");
}

}  // namespace tensorlane::bindings
