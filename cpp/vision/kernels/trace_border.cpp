#include "vision/kernels/trace_border.h"

#include <bit>
#include <cstring>

namespace tensorlane::kernels {
namespace {

// The eight directions, counter-clockwise on a screen from the right.
constexpr int8_t kStepX[] = {1, 1, 0, -1, -1, -1, 0, 1};
constexpr int8_t kStepY[] = {0, -1, -1, -1, 0, 1, 1, 1};

// Pixels x - 1, x and x + 1 of a row, as the lowest three bits.
uint32_t three_bits(const uint64_t* row, int32_t x) {
  uint16_t bits = 0;
  std::memcpy(&bits, reinterpret_cast<const std::byte*>(row) + (x == 0 ? 0 : (x - 1) / 8), sizeof(bits));
  return (x == 0 ? bits << 1 : bits >> (x - 1) % 8) & 7;
}

// A bit for each direction in which the neighbour is set.
uint8_t neighbours_of(const BitImage& image, int32_t x, int32_t y) {
  constexpr uint8_t kAbove[] = {0, 8, 4, 12, 2, 10, 6, 14};
  const uint32_t beside = three_bits(image.row(y), x);
  return kAbove[three_bits(image.row(y - 1), x)] | (beside & 1) << 4 | beside >> 2 |
         three_bits(image.row(y + 1), x) << 5;
}

}  // namespace

size_t trace_border(int32_t* to, size_t room, const BitImage& image, int32_t x, int32_t y, bool is_hole) {
  size_t count = 0;
  const auto add_corner = [&] {
    if (count++ >= room) return;
    *to++ = x;
    *to++ = y;
  };
  const uint8_t around = neighbours_of(image, x, y);
  if (around == 0) {
    add_corner();
    return count;
  }
  // The border comes back from the first set neighbour clockwise of the clear one.
  const int clear = is_hole ? 0 : 4;
  const int closing = (clear + 3 - std::countl_zero(std::rotr(around, clear))) & 7;
  const int32_t start_x = x;
  const int32_t start_y = y;
  int heading = closing;
  do {
    // The first set neighbour counter-clockwise of the one that it came from.
    const int next = (heading + 5 + std::countr_zero(std::rotr(neighbours_of(image, x, y), heading + 5))) & 7;
    if (next != heading) add_corner();
    heading = next;
    x += kStepX[heading];
    y += kStepY[heading];
  } while (x != start_x || y != start_y || heading != closing);
  return count;
}

}  // namespace tensorlane::kernels
