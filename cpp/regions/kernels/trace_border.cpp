#include "regions/kernels/trace_border.h"

#include <bit>

#include "kernels/simd/simd.h"

namespace tensorlane::kernels {
namespace {

// The eight directions, counter-clockwise on a screen from the right.
constexpr int8_t kStepX[] = {1, 1, 0, -1, -1, -1, 0, 1};
constexpr int8_t kStepY[] = {0, -1, -1, -1, 0, 1, 1, 1};

// A pixel of a BitImage, and those around it.
class Cursor {
 public:
  Cursor(const BitImage& image, int32_t start_x, int32_t start_y)
      : x(start_x),
        y(start_y),
        pitch_(static_cast<ptrdiff_t>(8 * BitImage::words_in_row(image.width))),
        row_(reinterpret_cast<const std::byte*>(image.row(y))) {}

  // A bit for each direction in which the neighbour is set.
  uint8_t neighbours() const {
    constexpr uint32_t kAbove = 0xE6A2C480;  // Three bits, mirrored and moved to directions 3, 2 and 1.
    const auto three = [&](int dy) { return static_cast<uint32_t>(bits_from(x - 1, dy)) & 7; };
    return (kAbove >> 4 * three(-1) & 15) | (three(0) & 1) << 4 | three(0) >> 2 | three(1) << 5;
  }

  void step(int direction) {
    x += kStepX[direction];
    y += kStepY[direction];
    row_ += kStepY[direction] * pitch_;
  }

  // Along a level edge, up to its end or for some dozens of pixels. The outside is below when heading right.
  void run_right() { x += std::countr_one(bits_from(x + 1, 0) & ~bits_from(x + 1, 1)); }
  void run_left() { x -= std::countl_one((bits_from(x - 56, 0) & ~bits_from(x - 56, -1)) << 8); }

  int32_t x;
  int32_t y;

 private:
  // At least 57 pixels from `first` on, then zeros.
  uint64_t bits_from(int32_t first, int dy) const {
    return simd::load<uint64_t>(row_ + dy * pitch_ + (first >> 3)) >> (first & 7);
  }

  ptrdiff_t pitch_;
  const std::byte* row_;
};

}  // namespace

size_t trace_border(int32_t* to, size_t room, const BitImage& image, int32_t x, int32_t y, bool is_hole) {
  Cursor at(image, x, y);
  size_t count = 0;
  const auto add_corner = [&] {
    if (count++ >= room) return;
    *to++ = at.x;
    *to++ = at.y;
  };
  const uint8_t around = at.neighbours();
  if (around == 0) {
    add_corner();
    return count;
  }
  // The border comes back from the first set neighbour clockwise of the clear one.
  const int clear = is_hole ? 0 : 4;
  const int closing = (clear + 3 - std::countl_zero(std::rotr(around, clear))) & 7;
  int heading = closing;
  do {
    // The first set neighbour counter-clockwise of the one that it came from.
    const int next = (heading + 5 + std::countr_zero(std::rotr(at.neighbours(), heading + 5))) & 7;
    if (next != heading) add_corner();
    heading = next;
    at.step(heading);
    if (heading == 0) at.run_right();
    if (heading == 4) at.run_left();
  } while (at.x != x || at.y != y || heading != closing);
  return count;
}

}  // namespace tensorlane::kernels
