#include "audio/wave_reader.h"

#include <algorithm>
#include <cstring>

#include "audio/signal.h"
#include "kernels/rearrange/copy.h"

namespace tensorlane::audio {
namespace {

// Samples that a stretch of the padded wave repeats: from `index` on, in steps of 1, 0 or -1.
struct Run {
  int64_t index;
  int step;
};

Run run_outside(int64_t place, int64_t length, PadMode mode) {
  const bool is_before = place < 0;
  const int64_t edge = is_before ? 0 : length - 1;
  switch (mode) {
    case PadMode::Edge:
      return {edge, 0};
    case PadMode::Reflect:
      return {2 * edge - place, -1};
    case PadMode::Symmetric:
      return {2 * edge - place + (is_before ? -1 : 1), -1};
    case PadMode::Wrap:
      return {is_before ? place + length : place - length, 1};
    default:
      return {kMaxCount, 0};
  }
}

}  // namespace

WaveReader::WaveReader(const Tensor& held, DType dtype, int64_t first, int64_t length, PadMode mode)
    : held_(held),
      converter_(held.dtype(), dtype),
      width_(width_of(dtype)),
      is_ready_(held.dtype() == dtype && byte_stride(held, -1) == width_),
      first_(first),
      length_(length),
      mode_(mode) {}

void WaveReader::read(std::byte* to, int64_t wave, int64_t start, int64_t count) const {
  std::byte* samples = batch_entry(held_, 1, wave);
  const ptrdiff_t stride = byte_stride(held_, -1);
  const int64_t held_end = first_ + held_.shape().back();
  for (const int64_t end = start + count; start < end;) {
    const bool is_inside = start >= 0 && start < length_;
    const auto [index, step] = is_inside ? Run{start, 1} : run_outside(start, length_, mode_);
    int64_t run = std::min(end, start < 0 ? 0 : is_inside ? length_ : end) - start;
    if (index >= held_end) {
      if (step < 0) run = std::min(run, index - held_end + 1);
      std::memset(to, 0, static_cast<size_t>(run * width_));
    } else {
      if (step > 0) run = std::min(run, held_end - index);
      copy(to, samples + (index - first_) * stride, step * stride, static_cast<size_t>(run));
    }
    to += run * width_;
    start += run;
  }
}

std::byte* WaveReader::find(std::byte* room, int64_t wave, int64_t start, int64_t count) const {
  if (is_ready_ && start >= first_ && start + count <= std::min(length_, first_ + held_.shape().back()))
    return batch_entry(held_, 1, wave) + (start - first_) * width_;
  read(room, wave, start, count);
  return room;
}

void WaveReader::copy(std::byte* to, std::byte* from, ptrdiff_t stride, size_t count) const {
  const int width = width_of(held_.dtype());
  if (stride == width) return converter_(to, from, count);
  constexpr size_t kPiece = 512;
  alignas(16) std::byte dense[kPiece * 8];
  for (size_t done = 0; done < count; done += kPiece) {
    const size_t piece = std::min(kPiece, count - done);
    kernels::copy_plane({dense, 0, width}, kernels::Plane{from, 0, stride}.from(0, done), 1, piece, width);
    converter_(to + done * width_, dense, piece);
  }
}

}  // namespace tensorlane::audio
