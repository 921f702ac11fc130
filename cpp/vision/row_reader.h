#pragma once

// Rows of any source as the dense 32-bit words that the filters read: in place where they already are that,
// and otherwise decoded one at a time. Only the constructors allocate.

#include <array>
#include <cstddef>
#include <cstdint>

#include "core/storage.h"
#include "vision/kernels/pixel_words.h"
#include "vision/source.h"
#include "vision/turned_rows.h"

namespace tensorlane::vision {

// The same row of several planes.
struct PlaneRows {
  const std::byte* first;
  ptrdiff_t stride;

  const std::byte* operator[](ptrdiff_t plane) const { return first + plane * stride; }
};

// How many rows of a source can be in use at once.
inline constexpr size_t kKeptRows = 4;

// Makes the rows of a raster's planes dense.
class DenseRows {
 public:
  DenseRows() = default;
  DenseRows(const Raster& raster, int columns, int rows, int planes, int element_bytes, Loader* loader);

  // Valid until the next call; or, if the raster was dense already, for kKeptRows calls.
  PlaneRows read(int64_t item, int y);

  // Announces that rows y and y + 1 are read next, which can save a call of the loader. It ends the
  // validity of earlier rows.
  void load_two(int64_t item, int y);

 private:
  std::byte* load(std::byte* room, const std::byte* row, int rows) const;
  std::byte* locate(int64_t item, int y);

  Raster raster_;
  int columns_ = 0;
  int rows_ = 0;
  int planes_ = 0;
  int element_bytes_ = 0;
  // A rotated image is read in bands, so that it can be transposed a vector at a time.
  int band_rows_ = 1;
  int band_top_ = 0;
  int64_t band_item_ = -1;
  Storage band_;
  Loader* loader_ = nullptr;
  Storage loaded_;  // kKeptRows rows, used in turn.
  size_t turn_ = 0;
  std::byte* pair_ = nullptr;  // The first of the rows that load_two() fetched. A loader has one item.
  int pair_top_ = 0;
};

class RowReader {
 public:
  // With `gray`, which is in the order of RGB, three byte channels become one. With `turned_offsets`, it
  // reads through TurnedRows.
  RowReader(const Source& source, std::optional<kernels::GrayWeights> gray,
            const int32_t* turned_offsets = nullptr);

  // A row of words for each float channel, or for each four byte channels. Rows of bytes stay valid for
  // kKeptRows calls, and rows of floats for one.
  PlaneRows read(int64_t item, int y);

  void load_two(int64_t item, int y) { pixels_.load_two(item, y); }

 private:
  enum class Storing : uint8_t { Words, Triples, Planes, Yuv };

  PlaneRows decode(int64_t item, int y, std::byte* words);

  Source source_;
  Storing storing_;
  std::optional<kernels::GrayWeights> gray_;
  std::optional<TurnedRows> turned_;
  DenseRows pixels_;
  std::array<DenseRows, 2> chroma_;
  kernels::YuvWeights from_yuv_{};
  size_t pitch_;
  Storage words_;  // kKeptRows sets of rows, used in turn.
  size_t turn_ = 0;
};

}  // namespace tensorlane::vision
