#include "audio/stream.h"

#include "audio/signal.h"
#include "core/error.h"
#include "ops/copy.h"
#include "ops/pieces.h"

namespace tensorlane::audio {

Tensor continued(const Tensor& kept, const Tensor& block, int inner) {
  const int time = kept.rank() - inner;
  const int64_t held = kept.shape()[time];
  const DType dtype = signal_dtype(block, inner);
  Shape shape = kept.shape();
  shape[time] = block.shape()[block.rank() - inner];
  if (shape != block.shape())
    fail(ErrorCode::Shape, "the block has shape {}, but after the earlier ones it must have {}",
         block.shape(), shape);
  if (dtype != kept.dtype())
    fail(ErrorCode::DType, "the block is {}, but the earlier ones count as {}", block.dtype(), kept.dtype());
  shape[time] += held;
  Tensor joined = Tensor::empty(dtype, shape);
  cast_into(slice_of(joined, time, {0, held}), kept);
  cast_into(slice_of(joined, time, {held, shape[time]}), block);
  return joined;
}

Tensor left_over(const Tensor& input, int64_t spent, int inner) {
  return astype(slice_of(input, -inner, {spent, kMaxCount}), signal_dtype(input, inner));
}

}  // namespace tensorlane::audio
