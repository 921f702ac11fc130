#include "ops/equality.h"

#include <cstring>

#include "core/string_storage.h"
#include "core/views.h"
#include "ops/create.h"
#include "ops/map.h"
#include "ops/pieces.h"
#include "ops/reduce.h"

namespace tensorlane {
namespace {

std::string_view text_at(const Tensor& t, const std::byte* element) {
  string_storage::Element place{};
  std::memcpy(&place, element, sizeof place);
  return string_storage::text_of(t.storage(), place);
}

bool equal_strings(const Tensor& a, const Tensor& b) {
  if (a.size() == 0) return true;
  const kernels::LoopPlan plan = kernels::plan_loop(a.shape(), std::array{strided(a), strided(b)});
  kernels::TileWalker element(plan, {1, 1}, 0);
  for (int64_t left = a.size(); left > 0; --left, element.next()) {
    if (text_at(a, element.pointers()[0]) != text_at(b, element.pointers()[1])) return false;
  }
  return true;
}

// Whether mask_of() is true everywhere for the two, broadcast. It stops at the first piece where it is not.
template <class MaskOf>
bool holds_everywhere(const Tensor& a, const Tensor& b, const MaskOf& mask_of) {
  const Shape shape = broadcast_shapes(a.shape(), b.shape());
  const auto part_of = [&](const Tensor& t, const Piece& piece) {
    return piece.cut_axes == 0 ? t : piece.of(t.view(views::broadcast_to(t.info(), shape)));
  };
  for (GrowingPieces piece(shape, 1); piece; piece.next()) {
    if (!all_true(mask_of(part_of(a, piece), part_of(b, piece), piece.shape))) return false;
  }
  return true;
}

}  // namespace

bool equals(const Tensor& a, const Tensor& b) {
  const bool a_is_text = a.dtype() == DType::String;
  const bool b_is_text = b.dtype() == DType::String;
  if (!a_is_text) a.require_computable();
  if (!b_is_text) b.require_computable();
  if (a.shape() != b.shape() || a_is_text != b_is_text) return false;
  if (a_is_text) return equal_strings(a, b);
  return holds_everywhere(
      a, b, [](const Tensor& x, const Tensor& y, const Shape&) { return elementwise(Op::Eq, {x, y}); });
}

bool all_close(const Tensor& t, const Operand& reference, const Tolerance& tolerance) {
  constexpr DType kWide = DType::Float64;
  // A number takes the dtype of a float tensor, as in any other op.
  const Tensor other =
      reference.tensor() != nullptr
          ? *reference.tensor()
          : full({}, reference.scalar(), is_float(t.dtype()) && is_computable(t.dtype()) ? t.dtype() : kWide);
  t.require_computable();
  other.require_computable();
  return holds_everywhere(t, other, [&](const Tensor& x, const Tensor& y, const Shape& shape) {
    Tensor mask = Tensor::empty(DType::Bool, shape);
    map_into(mask, DType::Bool, {kernels::is_close_kernel, &tolerance, 8},
             std::array<MapInput, 2>{{{&x, kWide, kWide}, {&y, kWide, kWide}}});
    return mask;
  });
}

}  // namespace tensorlane
