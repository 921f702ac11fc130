// Under ASan, on blocks of exactly the signal's size, so that a read past either end is a failure. Values are
// compared with Python by the Jest tests, and here with the definitions.

#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <complex>
#include <cstring>
#include <functional>
#include <numbers>
#include <numeric>
#include <random>
#include <vector>

#include "audio/fft.h"
#include "audio/kaldi.h"
#include "audio/kernels/frames.h"
#include "audio/mel.h"
#include "audio/resample.h"
#include "audio/signal.h"
#include "audio/wav.h"
#include "audio/windows.h"
#include "core/error.h"
#include "core/views.h"
#include "ops/copy.h"
#include "ops/create.h"
#include "ops/join.h"
#include "ops/pieces.h"
#include "ops/random.h"

namespace tensorlane::audio {
namespace {

std::vector<double> values_of(const Tensor& t) {
  const Tensor dense = astype(t, DType::Float64);
  return {dense.data<double>(), dense.data<double>() + dense.size()};
}

void expect_near(const Tensor& actual, const Tensor& expected, double tolerance) {
  ASSERT_TRUE(actual.shape() == expected.shape());
  const std::vector<double> ours = values_of(actual);
  const std::vector<double> theirs = values_of(expected);
  for (size_t i = 0; i < ours.size(); ++i) ASSERT_NEAR(ours[i], theirs[i], tolerance) << "at " << i;
}

class Audio : public testing::TestWithParam<DType> {
 protected:
  int between(int low, int high) { return std::uniform_int_distribution(low, high)(random_); }
  bool chance() { return between(0, 1) == 1; }
  static double rounding() { return GetParam() == DType::Float32 ? 0x1p-24 : 0x1p-53; }

  Tensor exact_copy(const Tensor& t) {
    const TensorInfo info = TensorInfo::dense(t.dtype(), t.shape());
    std::vector<std::byte>& block = blocks_.emplace_back(info.byte_size());
    Tensor copy(info, Storage::borrow(block.data(), block.size()));
    cast_into(copy, t);
    return copy;
  }

  // From 0 to 1. It is dense, reversed or transposed.
  Tensor noise(const Shape& shape) {
    const Tensor values = rand(shape, random_(), GetParam());
    if (chance()) return exact_copy(values);
    if (chance()) {
      const Tensor copy = exact_copy(values);
      return copy.view(views::flip(copy.info()));
    }
    const Tensor copy = exact_copy(values.view(views::transpose(values.info())));
    return copy.view(views::transpose(copy.info()));
  }

  StftOptions random_frames() {
    StftOptions options;
    options.fft_size = chance() ? between(1, 20) : between(60, 140);
    options.hop = between(1, static_cast<int>(options.fft_size) + 3);
    options.center = chance();
    options.pad_mode = static_cast<PadMode>(between(0, 3));
    options.is_one_sided = chance();
    options.window = cosine_window(kHamming, options.fft_size, true, GetParam());
    return options;
  }

  using Op = std::function<Tensor(const Tensor&, Progress*)>;

  // Time is `inner` axes from the input's end, and is `axis` of the result.
  void expect_same_in_blocks(const Op& op, const Tensor& input, int inner, int axis) {
    const int64_t length = input.shape()[input.rank() - inner];
    std::vector<Tensor> results;
    Tensor kept = clone(slice_of(input, -inner, {0, 0}));
    Progress progress{.is_last = false};
    for (int64_t at = 0; !progress.is_last;) {
      progress.is_last = at >= length;
      const int64_t end = at + between(0, static_cast<int>(length) / 3 + 1);
      const Tensor joined = exact_copy(continued(kept, slice_of(input, -inner, {at, end}), inner));
      const int64_t first = progress.first;
      results.push_back(op(joined, &progress));
      kept = left_over(joined, progress.first - first, inner);
      at = end;
    }
    expect_near(concat(results, axis), op(input, nullptr), 0);
  }

 private:
  std::mt19937 random_{16};
  std::vector<std::vector<std::byte>> blocks_;
};

TEST_P(Audio, TransformsFollowTheDefinition) {
  // The long ones are folded: directly, with a prime side, and by way of Bluestein's method.
  for (const int64_t n :
       {1, 2, 3, 4, 5, 6, 7, 16, 30, 49, 64, 67, 122, 134, 400, 8200, 8209, 16'412, 16'418}) {
    SCOPED_TRACE(n);
    const int64_t lines = n > 400 ? 1 : between(1, 9);
    const Tensor real = noise({lines, n});
    const Tensor complex = stack(std::array{real, noise({lines, n})}, -1);
    const Tensor half = fft(FftKind::RealForward, real);
    const Tensor whole = fft(FftKind::Forward, exact_copy(complex));
    const std::vector<double> points = values_of(slice_of(complex, 0, {lines - 1, lines}));
    for (const int64_t k : {int64_t{0}, n / 3, n / 2}) {
      std::complex<long double> sums[2];
      for (int64_t j = 0; j < n; ++j) {
        const auto root = std::polar(1.0L, -2 * std::numbers::pi_v<long double> * (j * k % n) / n);
        sums[0] += root * static_cast<long double>(points[2 * j]);
        sums[1] += root * std::complex<long double>(points[2 * j], points[2 * j + 1]);
      }
      for (int kind = 0; kind < 2; ++kind) {
        const std::vector<double> bin =
            values_of(slice_of(slice_of(kind == 0 ? half : whole, 0, {lines - 1, lines}), 1, {k, k + 1}));
        EXPECT_LT(std::abs(std::complex<long double>(bin[0], bin[1]) - sums[kind]), 16 * rounding() * n);
      }
    }
    expect_near(fft(FftKind::RealInverse, exact_copy(half), n), real, 64 * rounding());
    expect_near(fft(FftKind::Inverse, exact_copy(whole)), complex, 64 * rounding());
  }
}

TEST_P(Audio, TransformsTakeAnyAxisLengthAndDType) {
  for (int round = 0; round < 100; ++round) {
    const auto kind = static_cast<FftKind>(between(0, 3));
    Shape shape{between(1, 20), between(1, 20)};
    if (kind != FftKind::RealForward) shape.push_back(2);
    const Tensor t = round % 3 == 0 ? exact_copy(astype(noise(shape), DType::Float16)) : noise(shape);
    const int64_t n = between(1, 24);
    const Tensor swapped = astype(t.view(views::move_axis(t.info(), 0, 1)), signal_dtype(t, 1));
    const Tensor along_rows = fft(kind, swapped, n, 1);
    expect_near(fft(kind, t, n, 0), along_rows.view(views::move_axis(along_rows.info(), 0, 1)), 0);
  }
}

TEST_P(Audio, SpectraStreamAndInvert) {
  for (int round = 0; round < 60; ++round) {
    SCOPED_TRACE(round);
    const StftOptions options = random_frames();
    const Tensor wave =
        noise({between(1, 2), options.fft_size + between(0, 6 * static_cast<int>(options.hop))});
    MelOptions mel;
    mel.sample_rate = 8000;
    mel.mels = between(1, 50);
    mel.scale = static_cast<MelScale>(between(0, 1));
    mel.norm = static_cast<MelNorm>(between(0, 2));
    const double power = between(1, 3);
    expect_same_in_blocks([&](const Tensor& t, Progress* at) { return stft(t, options, at); }, wave, 1, -2);
    expect_same_in_blocks(
        [&](const Tensor& t, Progress* at) { return mel_spectrogram(t, options, mel, power, at); }, wave, 1,
        -1);
    if (options.hop > options.fft_size) continue;
    const Tensor spectrum = exact_copy(stft(wave, options));
    expect_same_in_blocks([&](const Tensor& t, Progress* at) { return istft(t, options, std::nullopt, at); },
                          spectrum, 2, -1);
    const Tensor back = istft(spectrum, options);
    expect_near(back, slice_of(wave, -1, {0, back.shape().back()}), 512 * rounding());
  }
}

TEST_P(Audio, KaldiFeaturesStream) {
  for (int round = 0; round < 40; ++round) {
    KaldiOptions options;
    options.sample_rate = 4000;
    options.mels = between(1, 40);
    options.frame_length = between(1, 30);
    options.frame_shift = between(1, 30);
    options.window_type = static_cast<KaldiWindow>(between(0, 4));
    options.dither = between(0, 1);
    options.preemphasis_coefficient = between(0, 1);
    options.vtln_warp = chance() ? 1 : 1.1;
    for (bool* flag : {&options.snip_edges, &options.remove_dc_offset, &options.round_to_power_of_two,
                       &options.use_power, &options.use_energy, &options.raw_energy, &options.htk_compat})
      *flag = chance();
    expect_same_in_blocks([&](const Tensor& t, Progress* at) { return kaldi_fbank(t, options, at); },
                          noise({2, between(120, 600)}), 1, 0);
  }
}

TEST_P(Audio, ResamplingStreamsAndKeepsAConstant) {
  for (int round = 0; round < 40; ++round) {
    ResampleOptions options{chance() ? between(1, 9) * 1000 : 4410, chance() ? between(1, 9) * 1000 : 1601};
    options.lowpass_filter_width = between(6, 40);
    options.window = static_cast<SincWindow>(between(0, 1));
    expect_same_in_blocks([&](const Tensor& t, Progress* at) { return resample(t, options, at); },
                          noise({between(1, 2), between(1, 700)}), 1, -1);
    const std::vector<double> level = values_of(resample(exact_copy(full({900}, 1.0, GetParam())), options));
    EXPECT_NEAR(level[level.size() / 2], 1, 2e-3);
  }
}

TEST_P(Audio, WhisperHearsSilenceAfterAWave) {
  for (const int64_t length : {1, 199, 15'999, 16'000, 16'500}) {
    const Tensor wave = noise({2, length});
    const Tensor filled = concat(std::array{wave, zeros({2, 16'000}, GetParam())}, 1);
    expect_near(whisper_features(wave, 80, 1), whisper_features(filled, 80, 1), 0);
  }
}

TEST_P(Audio, DecibelsAndFiltersHaveTheirScale) {
  DecibelOptions options;
  options.reference = 10;
  expect_near(power_to_db(exact_copy(full({3, 5}, 1000.0, GetParam())), options), full({3, 5}, 20.0), 1e-5);
  MelOptions mel;
  mel.sample_rate = 16'000;
  mel.mels = 7;
  mel.norm = MelNorm::Lp;
  const std::vector<double> weights = values_of(mel_filters(mel, 101));
  EXPECT_NEAR(std::accumulate(weights.begin(), weights.end(), 0.0), 7, 1e-6);
}

TEST_P(Audio, LogarithmsOfBandsAreWithinTheirBound) {
  const std::vector<double> shares = values_of(noise({40'000}));
  const Tensor exact = Tensor::empty(DType::Float64, {std::ssize(shares)});
  for (size_t i = 0; i < shares.size(); ++i)
    exact.data<double>()[i] = std::exp((shares[i] - 0.5) * (i % 2 == 0 ? 2 : 160));
  for (const double factor : {1.0, std::numbers::log10e}) {
    const Tensor values = astype(exact, GetParam());
    const std::vector<double> before = values_of(values);
    kernels::take_logarithms(GetParam(), values.bytes(), values.storage().size() / 16, factor);
    const std::vector<double> after = values_of(values);
    for (size_t i = 0; i < after.size(); ++i) {
      const long double wanted = factor * std::log(static_cast<long double>(before[i]));
      ASSERT_LE(std::abs(after[i] - wanted), 4 * std::ldexp(2 * rounding(), std::ilogb(wanted))) << before[i];
    }
  }
}

// As the bindings do it, with the least bytes that each step may be given.
Tensor read_wav(const std::vector<std::byte>& file) {
  WavHeader header;
  const auto range = [&](int64_t begin, int64_t end) {
    return std::vector(file.begin() + std::min(begin, std::ssize(file)),
                       file.begin() + std::min(end, std::ssize(file)));
  };
  while (header.scan == WavScan::Unfinished)
    scan_wav(header, range(header.next, header.next + 64), std::ssize(file));
  if (header.scan != WavScan::Finished) fail(ErrorCode::Format, "no samples");
  EXPECT_LE(header.data_end, std::ssize(file));
  Tensor samples = Tensor::empty(DType::Float32, {header.channels, header.frames()});
  if (header.frames() > 0)
    decode_wav(header, range(header.data_start, header.data_start + header.frames() * header.frame_bytes()),
               samples, 0);
  return samples;
}

TEST_P(Audio, WavFilesComeBackOrAreRefused) {
  int refused = 0;
  for (int round = 0; round < 3000; ++round) {
    const auto encoding = static_cast<PcmEncoding>(between(0, 5));
    const Tensor samples = noise({between(1, 3), round % 100 == 0 ? 1025 : between(1, 5)});
    const Tensor written = encode_wav(samples, 8000, encoding);
    std::vector file(written.bytes(), written.bytes() + written.size());
    expect_near(read_wav(file), samples, std::max(std::ldexp(1, -7 - 8 * static_cast<int>(encoding)), 1e-7));

    if (between(0, 9) == 0) std::memcpy(file.data(), chance() ? "RIFX" : "RF64", 4);
    for (int left = between(1, 3); left > 0; --left)
      file[between(0, 44)] = static_cast<std::byte>(chance() ? between(0, 8) : between(0, 255));
    if (between(0, 4) == 0) file.resize(between(0, static_cast<int>(file.size())));
    try {
      EXPECT_LE(read_wav(file).size(), std::ssize(file));
    } catch (const Error& error) {
      EXPECT_EQ(error.code(), ErrorCode::Format);
      ++refused;
    }
  }
  EXPECT_GT(refused, 1500);
}

INSTANTIATE_TEST_SUITE_P(Floats, Audio, testing::Values(DType::Float32, DType::Float64));

}  // namespace
}  // namespace tensorlane::audio
