#pragma once

// The innermost loops of matrix products, which keep a tile of the result in registers.

#include "kernels/matmul/product.h"
#include "kernels/simd/opaque.h"
#include "kernels/simd/simd.h"

namespace tensorlane::kernels {

// With its operands, a tile past three by three does not fit the 15 vector registers that V8 has on x86-64.
inline constexpr size_t kPanelVectors = 3;
inline constexpr size_t kStepBytes = 16 * kPanelVectors;

// A step along the depth is one factor, two of int16 or four bytes: as wide as a sum in each case.
inline constexpr size_t kSlab = 256;

// A slab of bytes is as deep as one of int16, and so needs no more scratch.
inline constexpr size_t kByteSlab = kSlab / 2;

// The short side of a piece that is converted at once: whole tiles, and whole cache lines of a transposed
// float32 operand.
inline constexpr size_t kPiece = 48;

// Dense rows of `a`, at most kPiece, against consecutive panels.
struct TileTask {
  Plane a;
  size_t rows;
  Plane panels;  // A row of this plane is a panel.
  size_t panel_count;
  size_t steps;
  Plane earlier;  // The sums of the slabs before, unless its data is null.
  Plane sums;
};

// A tile has few rows, so a costs little to read in place. Rows past the last repeat it, and store the same
// sums again.
template <class V, size_t Rows, size_t Vectors, V (*AddProduct)(V, V, V)>
void multiply_tiles(const TileTask& task) {
  using namespace simd;
  using T = Lane<V>;
  for (size_t panel = 0; panel < task.panel_count; ++panel) {
    const std::byte* const begin = task.panels.at(panel, 0);
    const std::byte* const end = begin + task.steps * kStepBytes;
    for (size_t first = 0; first < task.rows; first += Rows) {
      const auto row_of = [&](const Plane& plane, size_t row) {
        return opaque(plane.at(std::min(first + row, task.rows - 1), 0));
      };
      const std::byte* a[Rows];
      for (size_t row = 0; row < Rows; ++row) a[row] = row_of(task.a, row);
      V tile[Rows][Vectors] = {};
      const std::byte* b = begin;
      const auto add_row = [&](size_t row, const V* step) {
        const V factor = splat<V>(load<T>(a[row]));
        for (size_t v = 0; v < Vectors; ++v) tile[row][v] = AddProduct(tile[row][v], factor, step[v]);
        a[row] = opaque(a[row] + sizeof(T));  // Or else the pointers would be kept in a vector.
      };
#pragma GCC unroll 1
      do {
        V step[Vectors];
        for (size_t v = 0; v < Vectors; ++v) step[v] = load<V>(b + 16 * v);
        for (size_t row = 0; row < Rows - 1; ++row) add_row(row, step);
        // A large tile leaves no register for the last row's load until the other rows are done.
        if (Rows * Vectors > 8 && ends_basic_block(b)) break;
        add_row(Rows - 1, step);
        b += kStepBytes;
      } while (b != end);

      if (task.earlier.data != nullptr) {
        for (size_t row = 0; row < Rows; ++row) {
          const std::byte* earlier = row_of(task.earlier, row) + panel * kStepBytes;
          for (size_t v = 0; v < Vectors; ++v) tile[row][v] += load<V>(earlier + 16 * v);
        }
      }
      for (size_t row = 0; row < Rows; ++row) {
        std::byte* sums = row_of(task.sums, row) + panel * kStepBytes;
        for (size_t v = 0; v < Vectors; ++v) store(sums + 16 * v, tile[row][v]);
      }
    }
  }
}

// For tiny.cpp: the sum, in order, of `terms` products of a line of `a` and one of `b`. Lines have `bytes`, a
// multiple of 64, and those of two terms are `distance` apart.
template <class V, V (*AddProduct)(V, V, V)>
void multiply_lines(std::byte* sums, const std::byte* a, const std::byte* b, size_t terms, size_t distance,
                    size_t bytes) {
  using namespace simd;
  constexpr size_t kVectors = 4;
  const size_t span = terms * distance;
#pragma GCC unroll 1
  for (size_t at = 0; at < bytes; at += 16 * kVectors) {
    V tile[kVectors] = {};
#pragma GCC unroll 1
    for (size_t term = at; term < span; term += distance) {
      for (size_t v = 0; v < kVectors; ++v)
        tile[v] = AddProduct(tile[v], load<V>(a + term + 16 * v), load<V>(b + term + 16 * v));
    }
    for (size_t v = 0; v < kVectors; ++v) store(sums + at + 16 * v, tile[v]);
  }
}

using TileKernel = void (*)(const TileTask&);

// The full tile, and those for the edges.
struct Tiles {
  TileKernel three_rows;
  TileKernel two_rows;
  TileKernel two_vectors;
  TileKernel one_vector;
  void (*lines)(std::byte*, const std::byte*, const std::byte*, size_t, size_t, size_t);

  // Of each panel, only the first `vectors` are used.
  void multiply(TileTask task, size_t vectors) const {
    if (vectors < kPanelVectors) return (vectors == 1 ? one_vector : two_vectors)(task);
    // A single leftover row takes three more, to make two pairs.
    const size_t in_twos = std::min(task.rows, task.rows % 3 == 1 ? 4 : task.rows % 3);
    task.rows -= in_twos;
    three_rows(task);
    if (in_twos == 0) return;
    for (Plane* plane : {&task.a, &task.earlier, &task.sums}) *plane = plane->from(task.rows, 0);
    task.rows = in_twos;
    two_rows(task);
  }
};

template <class V, V (*AddProduct)(V, V, V)>
inline constexpr Tiles kTiles = {multiply_tiles<V, 3, 3, AddProduct>, multiply_tiles<V, 2, 3, AddProduct>,
                                 multiply_tiles<V, 4, 2, AddProduct>, multiply_tiles<V, 6, 1, AddProduct>,
                                 multiply_lines<V, AddProduct>};

// Tiles with instructions that not every engine has. Each is null until a family sets it, between products.
struct OptionalTiles {
  const Tiles* float32;
  const Tiles* float64;
  // Takes int8 and uint8 as they are stored. With it, a product may have Int8 as its factor.
  void (*bytes)(const TileTask& task, size_t vectors, DType a, DType b);
};
inline constinit OptionalTiles optional_tiles{};

// The tiles that every engine has, and the best that this one has. The factor is not Int8.
const Tiles& plain_tiles_for(DType factor);
const Tiles& tiles_for(DType factor);

}  // namespace tensorlane::kernels
