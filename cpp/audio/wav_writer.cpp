#include <algorithm>

#include "audio/signal.h"
#include "audio/wav.h"
#include "audio/wav_format.h"
#include "audio/wave_reader.h"
#include "core/error.h"
#include "kernels/rearrange/copy.h"

namespace tensorlane::audio {
namespace {

using namespace wav;

// libsndfile's limit. It also catches samples of shape [frames, channels].
constexpr int64_t kMostChannels = 1024;

struct WavShape {
  bool is_float;
  int width;
  int64_t channels;
  int64_t frames;

  int64_t frame_bytes() const { return channels * width; }
  int64_t data_bytes() const { return frames * frame_bytes(); }
  // Floats need the size of an empty extension in their fmt chunk, and a fact chunk.
  int64_t header_bytes() const { return is_float ? 58 : 44; }
  int64_t file_bytes() const { return header_bytes() + data_bytes() + data_bytes() % 2; }
};

void write_header(std::byte* to, const WavShape& shape, int64_t sample_rate) {
  const auto put = [&to](int64_t value, int bytes = 4) {
    for (; bytes > 0; --bytes, value >>= 8) *to++ = static_cast<std::byte>(value);
  };
  put(id("RIFF"));
  put(shape.file_bytes() - 8);
  put(id("WAVE"));
  put(id("fmt "));
  put(shape.is_float ? 18 : 16);
  put(shape.is_float ? kFloatTag : kIntegerTag, 2);
  put(shape.channels, 2);
  put(sample_rate);
  put(sample_rate * shape.frame_bytes());
  put(shape.frame_bytes(), 2);
  put(8 * int64_t{shape.width}, 2);
  if (shape.is_float) {
    put(0, 2);
    put(id("fact"));
    put(4);
    put(shape.frames);
  }
  put(id("data"));
  put(shape.data_bytes());
}

}  // namespace

Tensor encode_wav(const Tensor& samples, int64_t sample_rate, PcmEncoding encoding) {
  signal_dtype(samples, 1);
  if (!is_float(samples.dtype()))
    fail(ErrorCode::DType, "samples must be floats from -1 to 1, got {}; divide them by their range",
         samples.dtype());
  const int64_t channels = batch_size(samples, 1);
  if (samples.rank() > 2 || channels < 1 || channels > kMostChannels) {
    fail(ErrorCode::Shape, "needs shape [frames], or [channels, frames] with 1 to {} channels, got {}",
         kMostChannels, samples.shape());
  }
  const bool stores_floats = encoding >= PcmEncoding::Float32;
  const DType staged = encoding == PcmEncoding::Float32 ? DType::Float32 : DType::Float64;
  const WavShape shape{stores_floats, stores_floats ? width_of(staged) : static_cast<int>(encoding) + 1,
                       channels, samples.shape().back()};
  const int64_t highest_rate = UINT32_MAX / shape.frame_bytes();
  require_between("sampleRate", static_cast<double>(sample_rate), 1, static_cast<double>(highest_rate));
  if (shape.data_bytes() > UINT32_MAX - shape.header_bytes())
    fail(ErrorCode::Limit, "{} bytes of samples are more than the 4 GiB that a WAV file holds",
         shape.data_bytes());

  Tensor file = Tensor::empty(DType::UInt8, {shape.file_bytes()});
  file.bytes()[shape.file_bytes() - 1] = std::byte{0};
  write_header(file.bytes(), shape, sample_rate);
  const WaveReader reader(samples, staged, 0, shape.frames, PadMode::Constant);
  const auto stride = static_cast<ptrdiff_t>(shape.frame_bytes());
  constexpr int64_t kPiece = 1024;
  double piece[kPiece] = {};
  auto* piece_bytes = reinterpret_cast<std::byte*>(piece);
  for (int64_t first = 0; first < shape.frames; first += kPiece) {
    const int64_t count = std::min(kPiece, shape.frames - first);
    for (int64_t channel = 0; channel < shape.channels; ++channel) {
      reader.read(piece_bytes, channel, first, count);
      std::byte* to = file.bytes() + shape.header_bytes() + first * stride + channel * shape.width;
      if (stores_floats) {
        kernels::copy_plane({to, 0, stride}, {piece_bytes, 0, shape.width}, 1, static_cast<size_t>(count),
                            shape.width);
      } else {
        kernels::encode_pcm(shape.width, to, static_cast<size_t>(stride), piece, static_cast<size_t>(count));
      }
    }
  }
  return file;
}

}  // namespace tensorlane::audio
