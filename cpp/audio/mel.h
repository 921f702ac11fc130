#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "audio/stft.h"

namespace tensorlane::audio {

enum class MelScale : uint8_t { Slaney, Htk };
inline constexpr std::array<std::string_view, 2> kMelScaleNames = {"slaney", "htk"};

// Slaney gives each triangle an area of 1, in hertz. Lp gives each filter a norm of 1.
enum class MelNorm : uint8_t { Slaney, None, Lp };
inline constexpr std::array<std::string_view, 2> kMelNormNames = {"slaney", "none"};

// Those of librosa.filters.mel.
struct MelOptions {
  double sample_rate = 0;
  int64_t mels = 0;
  double min_hz = 0;
  std::optional<double> max_hz;  // By default half of the sample rate.
  MelScale scale = MelScale::Slaney;
  MelNorm norm = MelNorm::Slaney;
  double norm_order = 1;
};

// float32 [mels, fft_size / 2 + 1].
Tensor mel_filters(const MelOptions& options, int64_t fft_size);

// librosa.feature.melspectrogram: [..., samples] to [..., mels, frames].
Tensor mel_spectrogram(const Tensor& wave, const StftOptions& frames, const MelOptions& mel, double power = 2,
                       Progress* progress = nullptr);

// Those of librosa.power_to_db.
struct DecibelOptions {
  std::optional<double> reference = 1;  // Without one, the largest value.
  double least = 1e-10;
  std::optional<double> top_db = 80;
  std::optional<Dims> axes;  // Over which the largest value is found. By default the last two.
};

Tensor power_to_db(const Tensor& t, const DecibelOptions& options = {});

// Hugging Face's WhisperFeatureExtractor, of a wave at 16 kHz that is cut to `seconds` or filled up with
// zeros: float32 [..., mels, 100 * seconds].
Tensor whisper_features(const Tensor& wave, int64_t mels = 80, int64_t seconds = 30);

}  // namespace tensorlane::audio
