#include "vision/row_reader.h"

#include <cstdlib>
#include <cstring>

#include "kernels/rearrange/copy.h"
#include "vision/loading.h"

namespace tensorlane::vision {
namespace {

// Enough that each cache line of a rotated image is fetched about once.
constexpr int kBandRows = 64;

}  // namespace

DenseRows::DenseRows(const Raster& raster, int columns, int rows, int planes, int element_bytes,
                     Loader* loader)
    : raster_(raster),
      columns_(columns),
      rows_(rows),
      planes_(planes),
      element_bytes_(element_bytes),
      loader_(loader) {
  if (loader != nullptr)
    loaded_ = Storage::allocate(int64_t{kKeptRows} * kLoadAlignment *
                                (int64_t{columns} * std::abs(raster.column_stride) / kLoadAlignment + 2));
  if (raster.column_stride == element_bytes) return;
  if (loader == nullptr && std::abs(raster.row_stride) == element_bytes)
    band_rows_ = std::min(kBandRows, rows);
  band_ = Storage::allocate(int64_t{planes} * band_rows_ * columns * element_bytes);
}

// Loads so many rows and what lies between them, and returns where `row` went.
std::byte* DenseRows::load(std::byte* room, const std::byte* row, int rows) const {
  const ptrdiff_t across = (columns_ - 1) * raster_.column_stride;
  const ptrdiff_t down = (rows - 1) * raster_.row_stride;
  const std::byte* first = row + std::min<ptrdiff_t>(across, 0) + std::min<ptrdiff_t>(down, 0);
  std::byte* to = room + reinterpret_cast<uintptr_t>(first) % kLoadAlignment;
  loader_->load(to, first, std::abs(across) + std::abs(down) + planes_ * element_bytes_);
  return to + (row - first);
}

void DenseRows::load_two(int64_t item, int y) {
  const ptrdiff_t row_bytes = columns_ * std::abs(raster_.column_stride);
  if (loader_ == nullptr || std::abs(raster_.row_stride) > row_bytes + row_bytes / 8) return;
  pair_ = load(loaded_.data(), raster_.at(item, 0, y), 2);
  pair_top_ = y;
}

std::byte* DenseRows::locate(int64_t item, int y) {
  if (loader_ == nullptr) return raster_.at(item, 0, y);
  if (pair_ != nullptr && (y == pair_top_ || y == pair_top_ + 1))
    return pair_ + (y - pair_top_) * raster_.row_stride;
  pair_ = nullptr;
  turn_ = (turn_ + 1) % kKeptRows;
  return load(loaded_.data() + turn_ * (loaded_.size() / kKeptRows), raster_.at(item, 0, y), 1);
}

PlaneRows DenseRows::read(int64_t item, int y) {
  if (raster_.column_stride == element_bytes_) return {locate(item, y), raster_.channel_stride};

  const ptrdiff_t pitch = ptrdiff_t{columns_} * element_bytes_;
  if (item != band_item_ || y < band_top_ || y >= band_top_ + band_rows_) {
    band_item_ = item;
    band_top_ = std::min(y, rows_ - band_rows_);
    if (band_rows_ == 1) {
      kernels::copy_plane({band_.data(), pitch, element_bytes_},
                          {locate(item, y), raster_.channel_stride, raster_.column_stride}, planes_, columns_,
                          element_bytes_);
    } else {
      // Transposing reads upwards in memory.
      const int direction = raster_.row_stride < 0 ? -1 : 1;
      const int start = direction < 0 ? band_rows_ - 1 : 0;
      for (ptrdiff_t plane = 0; plane < planes_; ++plane) {
        std::byte* from = locate(item, band_top_ + start) + plane * raster_.channel_stride;
        kernels::copy_plane(
            {band_.data() + (plane * band_rows_ + start) * pitch, direction * pitch, element_bytes_},
            {from, element_bytes_, raster_.column_stride}, band_rows_, columns_, element_bytes_);
      }
    }
  }
  return {band_.data() + (y - band_top_) * pitch, band_rows_ * pitch};
}

RowReader::RowReader(const Source& source, std::optional<kernels::GrayWeights> gray,
                     const int32_t* turned_offsets)
    : source_(source),
      storing_(Storing::Planes),
      gray_(gray),
      pitch_(4 * (source.width + kernels::kWordSlack)) {
  const auto& [pixels, width, height, channels, dtype, is_bgr, chroma, loader, backdrop] = source;
  if (gray_ && is_bgr) std::swap(gray_->front(), gray_->back());
  const int word_rows = dtype == DType::UInt8 ? (channels + 3) / 4 : 0;
  if (turned_offsets != nullptr) {
    turned_.emplace(source_, turned_offsets, kKeptRows);
  } else if (chroma) {
    storing_ = Storing::Yuv;
    pixels_ = {pixels, width, height, 1, 1, loader};
    const int columns = (width + chroma->phase_x + 1) / 2;
    const int rows = (height + chroma->phase_y + 1) / 2;
    for (size_t i = 0; i < 2; ++i) chroma_[i] = {chroma->planes[i], columns, rows, 1, 1, loader};
    from_yuv_ = chroma->to_rgb();
  } else if (dtype == DType::Float32) {
    storing_ = Storing::Words;
    pixels_ = {pixels, width, height, channels, 4, loader};
  } else if (pixels.channel_stride == 1 && channels % 4 == 0) {
    storing_ = Storing::Words;
    Raster words = pixels;
    words.channel_stride = 4;
    pixels_ = {words, width, height, channels / 4, 4, loader};
  } else if (pixels.channel_stride == 1 && channels == 3 && pixels.column_stride == 3) {
    storing_ = Storing::Triples;
    pixels_ = {pixels, width, height, 1, 3, loader};
  } else {
    pixels_ = {pixels, width, height, channels, 1, loader};
  }
  words_ = Storage::allocate(int64_t{kKeptRows} * word_rows * static_cast<int64_t>(pitch_));
}

PlaneRows RowReader::read(int64_t item, int y) {
  turn_ = (turn_ + 1) % kKeptRows;
  std::byte* words = words_.data() + turn_ * (words_.size() / kKeptRows);
  PlaneRows rows = decode(item, y, words);
  if (source_.backdrop) {
    kernels::composite_words(words, rows[0], source_.width, *source_.backdrop);
    rows = {words, 0};
  }
  if (!gray_) return rows;
  kernels::gray_words(words, rows[0], source_.width, *gray_);
  return {words, 0};
}

PlaneRows RowReader::decode(int64_t item, int y, std::byte* words) {
  if (turned_) return {turned_->read(item, y), 0};
  const PlaneRows rows = pixels_.read(item, y);
  const size_t width = source_.width;
  if (storing_ == Storing::Words) {
    if (source_.dtype == DType::Float32 || source_.pixels.column_stride == 4) return rows;
    // Out of the band, which the next row may replace.
    for (int plane = 0; plane < source_.channels / 4; ++plane)
      std::memcpy(words + plane * pitch_, rows[plane], 4 * width);
  } else if (storing_ == Storing::Triples) {
    kernels::words_from_triples(words, rows[0], width);
  } else if (source_.backdrop && source_.channels == 2) {
    kernels::words_from_planes(words, {rows[0], rows[0], rows[0], rows[1]}, width);
  } else if (storing_ == Storing::Planes) {
    for (int channel = 0; channel < source_.channels; channel += 4) {
      const auto plane = [&](int i) { return rows[std::min(channel + i, source_.channels - 1)]; };
      kernels::words_from_planes(words + channel / 4 * pitch_, {plane(0), plane(1), plane(2), plane(3)},
                                 width);
    }
  } else {
    const int chroma_y = (y + source_.chroma->phase_y) / 2;
    kernels::words_from_yuv(words,
                            {rows[0], chroma_[0].read(item, chroma_y)[0], chroma_[1].read(item, chroma_y)[0]},
                            width, source_.chroma->phase_x, from_yuv_);
  }
  return {words, static_cast<ptrdiff_t>(pitch_)};
}

}  // namespace tensorlane::vision
