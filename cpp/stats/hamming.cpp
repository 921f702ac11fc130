#include "stats/hamming.h"

#include "core/error.h"
#include "kernels/threads/parallel.h"
#include "ops/copy.h"
#include "ops/pieces.h"
#include "stats/kernels/hamming.h"

namespace tensorlane::stats {

Tensor hamming(const Tensor& codes, const Tensor& query) {
  codes.require_computable();
  query.require_computable();
  if (!is_integer(codes.dtype()) || bits_of(codes.dtype()) != 8 || query.dtype() != codes.dtype()) {
    fail(ErrorCode::DType, "the codes and the query must both be uint8, or both int8; got {} and {}",
         codes.dtype(), query.dtype());
  }
  if (codes.rank() != 2 || query.rank() < 1 || query.rank() > 2 || query.shape().back() != codes.shape()[1]) {
    fail(ErrorCode::Shape, "the codes must have shape [n, k], and the query [k] or [m, k]; got {} and {}",
         codes.shape(), query.shape());
  }
  const int64_t bytes = codes.shape()[1];
  if (bytes > INT32_MAX / 8)
    fail(ErrorCode::Limit, "shape {} has more bits in a code than int32 counts", codes.shape());
  const int64_t queries = query.rank() == 1 ? 1 : query.shape()[0];
  Shape shape = query.shape();
  shape.erase(query.rank() - 1);
  shape.insert(0, codes.shape()[0]);
  Tensor distances = Tensor::empty(DType::Int32, shape);
  if (distances.size() == 0) return distances;

  const Tensor wanted = contiguous(query);
  // So many codes stay in the first-level cache while each query passes.
  const int64_t block = std::max<int64_t>((1 << 14) / (bytes + 4 * queries), 16);
  for (Pieces piece = whole_rows(codes, codes.info().is_contiguous() ? 0 : 1); piece; piece.next()) {
    const Tensor dense = contiguous(piece.of(codes));
    int32_t* const out = distances.data<int32_t>() + piece.begin[0] * queries;
    const int64_t grain = kernels::grain_for(queries * (bytes / 4 + 2));
    kernels::parallel_for(piece.shape[0], grain, [&](int64_t begin, int64_t end, int /*thread*/) {
      for (int64_t at = begin; at < end; at += block) {
        for (int64_t k = 0; k < queries; ++k) {
          kernels::hamming_distances(dense.bytes() + at * bytes,
                                     static_cast<size_t>(std::min(block, end - at)),
                                     wanted.bytes() + k * bytes, static_cast<size_t>(bytes),
                                     out + at * queries + k, static_cast<size_t>(queries));
        }
      }
    });
  }
  return distances;
}

}  // namespace tensorlane::stats
