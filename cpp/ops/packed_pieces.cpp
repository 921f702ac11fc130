#include "ops/packed_pieces.h"

#include "kernels/convert/packed.h"

namespace tensorlane {
namespace {

// A piece may start inside a byte, so its room also has the few elements that come before it there.
struct Staging {
  Staging(const Tensor& packed, const Piece& piece, DType dtype)
      : lead(piece.elements_before % (8 / bits_of(packed.dtype()))),
        first_byte(packed.bytes() + piece.elements_before * bits_of(packed.dtype()) / 8),
        room(Tensor::empty(dtype, {lead + checked_count(piece.shape)})) {}

  Tensor of(const Piece& piece) const {
    TensorInfo info = TensorInfo::dense(room.dtype(), piece.shape);
    info.offset = lead;
    return room.view(std::move(info));
  }

  int64_t lead;
  std::byte* first_byte;
  Tensor room;
};

}  // namespace

Tensor unpack_piece(const Tensor& t, const Piece& piece) {
  if (!is_packed(t.dtype())) return piece.of(t);
  const Staging values(t, piece, kernels::unpacked_dtype(t.dtype()));
  if (t.dtype() == DType::NF4) {
    kernels::decode_nf4(values.room.data<float>(), values.first_byte, values.room.size());
  } else {
    kernels::unpack(values.room.bytes(), values.first_byte, values.room.size(), t.dtype());
  }
  return values.of(piece);
}

void pack_piece(const Tensor& to, const Piece& piece, const Tensor& values, CastRule rule) {
  const DType dtype = to.dtype();
  const Staging codes(to, piece, is_signed(dtype) ? DType::Int8 : DType::UInt8);
  kernels::unpack(codes.room.bytes(), codes.first_byte, codes.lead, dtype);
  if (dtype == DType::NF4) {
    const Tensor dense = contiguous(values);
    kernels::encode_nf4(codes.of(piece).bytes(), dense.bytes(), dense.size(), dense.dtype());
  } else {
    cast_into(codes.of(piece), values, rule);
  }
  const bool saturate = rule.overflow ? *rule.overflow == Overflow::Saturate : is_float(values.dtype());
  kernels::pack(codes.first_byte, codes.room.bytes(), codes.room.size(), dtype, saturate);
}

}  // namespace tensorlane
