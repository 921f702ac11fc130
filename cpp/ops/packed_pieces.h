#pragma once

// Packed elements have no address, so they are unpacked and packed a piece at a time. Each piece must be a
// run of elements in row-major order.

#include "ops/pieces.h"

namespace tensorlane {

// The values of a piece of `t`, in a dtype of whole bytes. It is a view, unless `t` is packed.
Tensor unpack_piece(const Tensor& t, const Piece& piece);

// Converts `values`, which have the shape of the piece and are not packed, into that piece of a packed
// tensor.
void pack_piece(const Tensor& to, const Piece& piece, const Tensor& values, CastRule rule);

}  // namespace tensorlane
