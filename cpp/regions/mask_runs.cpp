#include "regions/mask_runs.h"

#include <cstring>

#include "core/error.h"
#include "core/sides.h"
#include "core/views.h"
#include "ops/copy.h"

namespace tensorlane::regions {
namespace {

// A mask that is not dense bytes is converted so many pixels at a time.
constexpr int64_t kBandPixels = 1 << 16;

kernels::BitImage sized_for(const Tensor& mask) {
  mask.require_computable();
  if (mask.rank() != 2) {
    fail(ErrorCode::Shape, "the mask must have shape [height, width], got {}; squeeze() or index() it",
         mask.shape());
  }
  if (mask.size() == 0) return {nullptr, 0, 0};
  if (mask.size() > INT32_MAX)
    fail(ErrorCode::Limit, "the mask has {} pixels, past the limit of {}", mask.size(), INT32_MAX);
  return {nullptr, checked_side("the mask's width", mask.shape()[1]),
          checked_side("the mask's height", mask.shape()[0])};
}

}  // namespace

Runs::Runs(int32_t rows)
    : row_storage(Storage::allocate(4 * (int64_t{rows} + 1))),
      table{nullptr, row_storage.as<uint32_t>(), rows} {
  table.first[0] = 0;
}

void Runs::allocate(int64_t count) {
  run_storage = Storage::allocate(count * int64_t{sizeof(kernels::Run)});
  root_storage = Storage::allocate(4 * count);
  table.runs = run_storage.as<kernels::Run>();
}

MaskRuns::MaskRuns(const Tensor& mask, bool diagonal) : bits_(sized_for(mask)), runs_(bits_.height) {
  const int32_t width = bits_.width;
  const int32_t height = bits_.height;
  const size_t row_bytes = 8 * kernels::BitImage::words_in_row(width);
  bit_storage_ = Storage::allocate(static_cast<int64_t>(row_bytes) * (height + 2) + 16);
  bits_.words = bit_storage_.as<uint64_t>();
  std::memset(bits_.words, 0, row_bytes + 8);
  std::memset(bits_.row(height), 0, row_bytes + 8);

  const bool is_dense = width_of(mask.dtype()) == 1 && mask.strides()[1] == 1;
  uint32_t* first = runs_.table.first;
  for (int32_t y = 0; y < height;) {
    const int64_t end = is_dense ? height : y + kBandPixels / width + 1;
    const Tensor part = mask.view(views::slice(mask.info(), 0, {y, end}));
    const Tensor band = is_dense ? part : astype(part, DType::Bool);
    for (int64_t row = 0; row < band.shape()[0]; ++row, ++y)
      first[y + 1] =
          first[y] + kernels::pack_row(bits_.row(y), band.bytes() + row * band.strides()[0], width);
  }
  runs_.allocate(first[height]);
  kernels::find_runs(runs_.table, bits_);
  kernels::join_runs(runs_.roots(), runs_.table, diagonal, false);
}

Runs MaskRuns::gaps() const {
  Runs gaps(bits_.height);
  gaps.allocate(int64_t{runs_.table.size()} + bits_.height);
  kernels::find_gaps(gaps.table, runs_.table, bits_.width);
  kernels::join_runs(gaps.roots(), gaps.table, false, true);
  return gaps;
}

}  // namespace tensorlane::regions
