// The sum, the largest or the smallest over a rectangle. Along a row, windows double in length, which takes
// about 2 log2(width) steps. Down the columns it is van Herk's method, three steps at any height: a window is
// the end of one block of rows and the start of the next. Nothing is subtracted, so a NaN spreads no further
// than the window, and a sum is within (height + 2 log2(width)) / 2 units in the last place of the largest
// partial sum.

#include <bit>
#include <cstring>

#include "kernels/elementwise/elementwise_table.h"
#include "kernels/loops/division.h"
#include "ops/create.h"
#include "vision/filter_rows.h"
#include "vision/filters.h"
#include "vision/kernels/smooth.h"

namespace tensorlane::vision {
namespace {

using kernels::Op;

struct Reach {
  int before;
  int after;

  // Under a border that repeats the edge, reaching past it changes neither the largest nor the smallest.
  static Reach of(int64_t size, int64_t most) {
    return {static_cast<int>(std::min(size / 2, most)), static_cast<int>(std::min((size - 1) / 2, most))};
  }
  int size() const { return before + 1 + after; }
};

kernels::MapKernel kernel_for(Op op, DType dtype) {
  if (width_of(dtype) == 1) return op == Op::Maximum ? kernels::larger_bytes : kernels::smaller_bytes;
  if (dtype == DType::UInt16) return op == Op::Add ? kernels::add_short_sums : kernels::divide_short_sums;
  return kernels::traits_of(op).kernel_for(dtype);
}

class WindowFold {
 public:
  // With Op::Add it gives the mean.
  WindowFold(const FilterRows& rows, Op op, Size2d size, Border border)
      : rows_(rows),
        across_(Reach::of(size.width, op == Op::Add ? kMostBlurSide : rows.width() - 1)),
        down_(Reach::of(size.height, op == Op::Add ? kMostBlurSide : rows.height() - 1)),
        border_(border),
        kernel_(kernel_for(op, rows.computed())),
        width_(width_of(rows.computed())),
        count_(rows.padded()),
        bordered_count_(rows.padded(across_.size() - 1)) {
    if (op == Op::Add) area_ = full({kernels::kGroup}, size.width * size.height, rows.computed()).storage();
  }

  void run() const {
    const int64_t scratch_bytes = (down_.size() + int64_t{2}) * static_cast<int64_t>(count_ * width_) +
                                  2 * static_cast<int64_t>(bordered_bytes());
    const int64_t cost = 12 + 8 * std::bit_width(static_cast<unsigned>(across_.size()));
    rows_.for_each_band(down_.size(), cost, scratch_bytes, [&](const Band& band) { fold_down(band); });
  }

 private:
  bool is_mean() const { return area_.size() > 0; }

  // A step reads up to a block past what it needs.
  size_t bordered_bytes() const { return (bordered_count_ + kernels::kFilterBlock) * width_; }

  void combine(std::byte* to, const std::byte* a, const std::byte* b, size_t count) const {
    const size_t group_bytes = kernels::kGroup * width_;
    kernel_({to, {a, b}, {group_bytes, group_bytes}, count / kernels::kGroup, nullptr});
  }

  // Row y, which may lie in the border, folded along its length.
  void fold_across(std::byte* to, const Band& band, int y) const {
    const int row = kernels::pixel_for(y, rows_.height(), border_);
    if (row != y && border_ == Border::Constant)
      return static_cast<void>(std::memset(to, 0, count_ * width_));
    const auto size = static_cast<unsigned>(across_.size());
    if (size == 1) return rows_.read(to, band, row);

    const size_t pixel_bytes = rows_.channels() * width_;
    std::byte* pixels = band.scratch;
    std::byte* partial = pixels + bordered_bytes();
    std::byte* first = pixels + across_.before * pixel_bytes;
    rows_.read(first, band, row);
    kernels::write_border(first, pixel_bytes, {rows_.width(), across_.before, across_.after, border_});
    const std::byte* windows = pixels;
    unsigned length = 1;
    const auto grow = [&](const std::byte* next, unsigned by) {
      length += by;
      const size_t count =
          kernels::round_up((rows_.width() + size - length) * rows_.channels(), kernels::kFilterBlock);
      combine(length == size ? to : partial, windows, next, count);
      windows = partial;
    };
    if (!is_mean()) {
      // A pixel may count twice, so the last two windows overlap.
      for (unsigned by = 1; by > 0; by = std::min(length, size - length))
        grow(windows + by * pixel_bytes, by);
      return;
    }
    // The length follows the binary digits of the size: it doubles, and for a 1 grows by a pixel.
    for (unsigned digit = std::bit_floor(size) / 2; digit > 0; digit /= 2) {
      grow(windows + length * pixel_bytes, length);
      if ((size & digit) != 0) grow(pixels + length * pixel_bytes, 1);
    }
  }

  void fold_down(const Band& band) const {
    const int size = down_.size();
    const size_t row_bytes = count_ * width_;
    std::byte* result = band.scratch + 2 * bordered_bytes();
    std::byte* running = result + row_bytes;
    const auto slot = [&](int i) { return running + (i + 1) * row_bytes; };
    for (int i = 0; i < size; ++i) fold_across(slot(i), band, band.top - down_.before + i);

    // Slot i holds this block from row i on, until row i of the next block replaces it.
    const std::byte* start_of_next = nullptr;
    for (int y = band.top, i = 0; y < band.bottom; ++y, i = (i + 1) % size) {
      for (int k = size - 2; k >= 0 && i == 0; --k) combine(slot(k), slot(k), slot(k + 1), count_);
      if (i > 0) combine(result, slot(i), start_of_next, count_);
      finish(band, y, i > 0 ? result : slot(0), result);
      if (y + 1 == band.bottom) break;
      fold_across(slot(i), band, y + 1 + down_.after);
      if (i > 0 && i + 1 < size) combine(running, start_of_next, slot(i), count_);
      start_of_next = i == 0 ? slot(0) : running;
    }
  }

  void finish(const Band& band, int y, const std::byte* windows, std::byte* spare) const {
    if (!is_mean()) return rows_.write(band, y, windows);
    kernel_for(Op::Div, rows_.computed())(
        {spare, {windows, area_.data()}, {kernels::kGroup * width_, 0}, count_ / kernels::kGroup, nullptr});
    rows_.write(band, y, spare);
  }

  const FilterRows& rows_;
  Reach across_;
  Reach down_;
  Border border_;
  kernels::MapKernel kernel_;
  size_t width_;  // Of an element.
  size_t count_;
  size_t bordered_count_;
  Storage area_;  // For a mean: a group of the divisor.
};

Tensor extreme(const Tensor& t, Op op, Size2d size, std::optional<ImageLayout> layout) {
  t.require_computable();
  require_window(size, kMaxCount);
  const bool is_bytes = t.dtype() == DType::UInt8 || t.dtype() == DType::Bool;
  const FilterRows rows(t, layout, is_bytes ? t.dtype() : arithmetic_dtype(t.dtype()));
  if (t.size() > 0) WindowFold(rows, op, size, Border::Edge).run();
  return rows.result();
}

}  // namespace

Tensor box_blur(const Tensor& t, Size2d size, Border border, std::optional<ImageLayout> layout) {
  const DType real = blurring_dtype(t);
  require_window(size, kMostBlurSide);
  const bool has_short_sums = t.dtype() == DType::UInt8 && size.width * size.height * UINT8_MAX <= UINT16_MAX;
  const FilterRows rows(t, layout, has_short_sums ? DType::UInt16 : real);
  if (t.size() > 0) WindowFold(rows, Op::Add, size, border).run();
  return rows.result();
}

Tensor dilate(const Tensor& t, Size2d size, std::optional<ImageLayout> layout) {
  return extreme(t, Op::Maximum, size, layout);
}

Tensor erode(const Tensor& t, Size2d size, std::optional<ImageLayout> layout) {
  return extreme(t, Op::Minimum, size, layout);
}

}  // namespace tensorlane::vision
