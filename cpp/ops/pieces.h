#pragma once

// An op that needs a dense or widened copy of its elements makes it a piece at a time, so that its scratch
// stays in the cache and does not grow with its operands.

#include <cstdint>

#include "core/index_spec.h"
#include "core/tensor.h"
#include "ops/copy.h"

namespace tensorlane {

// The scratch that one piece should take. It grows with the threads that share the piece, so no result may
// depend on it.
int64_t scratch_budget();

// A view of a range of one axis.
Tensor slice_of(const Tensor& t, int64_t axis, const Slice& range);

// A box of positions in a shape.
struct Piece {
  // The same positions of `t`, which has the rank of that shape. An axis that is not cut may have any extent,
  // and one of extent 1 broadcasts.
  Tensor of(const Tensor& t) const;

  Dims begin;
  Shape shape;
  uint32_t cut_axes = 0;
  int64_t elements_before = 0;  // In the earlier pieces together.
};

// Walks a shape in pieces: for (Pieces piece(shape, 8); piece; piece.next()).
// Without `steps`, each is the next run of elements in row-major order. An empty shape is one piece.
class Pieces : public Piece {
 public:
  // Each element takes `bytes` of scratch; with none, all is one piece. An axis is cut only at multiples of
  // its step.
  Pieces(const Shape& whole, int64_t bytes, const Dims& steps = {});

  // The steps that leave these axes, a bit for each, uncut.
  static Dims keeping_whole(const Shape& whole, uint32_t axes);

  const Shape& whole() const { return whole_; }
  bool is_all() const { return cut_axes == 0; }
  explicit operator bool() const { return !is_done_; }
  void next();

 private:
  Shape whole_;
  Shape largest_;
  bool is_done_ = false;
};

// Walks a shape in row-major order, for a search that may end anywhere. The first piece is small, and each is
// several times as large as all before it, so an early end costs little, and a late one few pieces.
class GrowingPieces : public Piece {
 public:
  // `bytes` is as for Pieces.
  GrowingPieces(const Shape& whole, int64_t bytes);

  explicit operator bool() const { return !is_done_; }
  void next();

 private:
  void cut();

  Shape whole_;
  int64_t most_;
  bool is_done_ = false;
};

// Pieces of `t` that leave its last axis whole: a line, a pixel, a point or a box.
Pieces whole_rows(const Tensor& t, int64_t bytes);

// Pieces of items that threads take whole, such as matrices: there is one for each thread, however large they
// are.
Pieces whole_items(const Shape& items, int64_t bytes);

// A new tensor of `dtype`. make(piece) gives the values of each piece, in a tensor of its own and of any
// dtype.
template <class Make>
Tensor from_pieces(DType dtype, Pieces piece, const Make& make) {
  if (piece.is_all()) return contiguous_as(make(piece), dtype);
  Tensor result = Tensor::empty(dtype, piece.whole());
  for (; piece; piece.next()) cast_into(piece.of(result), make(piece));
  return result;
}

}  // namespace tensorlane
