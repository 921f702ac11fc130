#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "audio/stream.h"

namespace tensorlane::audio {

enum class KaldiWindow : uint8_t { Povey, Hanning, Hamming, Blackman, Rectangular };
inline constexpr std::array<std::string_view, 5> kKaldiWindowNames = {"povey", "hanning", "hamming",
                                                                      "blackman", "rectangular"};

// Those of torchaudio.compliance.kaldi.fbank, with its names and defaults.
struct KaldiOptions {
  double sample_rate = 16000;
  int64_t mels = 23;
  int64_t channel = -1;
  double frame_length = 25;  // Milliseconds.
  double frame_shift = 10;
  double min_duration = 0;  // Seconds.
  double dither = 0;
  uint64_t seed = 0;
  double preemphasis_coefficient = 0.97;
  KaldiWindow window_type = KaldiWindow::Povey;
  double blackman_coeff = 0.42;
  double energy_floor = 1;
  double low_freq = 20;
  double high_freq = 0;
  double vtln_low = 100;
  double vtln_high = -500;
  double vtln_warp = 1;
  bool snip_edges = true;
  bool remove_dc_offset = true;
  bool round_to_power_of_two = true;
  bool use_power = true;
  bool use_log_fbank = true;
  bool use_energy = false;
  bool raw_energy = true;
  bool htk_compat = false;
  bool subtract_mean = false;
};

// [samples], or one channel of [channels, samples], to [frames, mels]. A stream must not ask for
// `subtract_mean` or `min_duration`, which need the whole wave.
Tensor kaldi_fbank(const Tensor& wave, const KaldiOptions& options = {}, Progress* progress = nullptr);

}  // namespace tensorlane::audio
