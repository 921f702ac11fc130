#include "regions/components.h"

#include "core/error.h"
#include "regions/kernels/region_statistics.h"
#include "regions/mask_runs.h"

namespace tensorlane::regions {

Components connected_components(const Tensor& mask, int64_t connectivity) {
  if (connectivity != 4 && connectivity != 8)
    fail(ErrorCode::InvalidArgument, "connectivity must be 4 or 8, got {}", connectivity);
  const MaskRuns found(mask, connectivity == 8);
  const kernels::RunTable& table = found.runs().table;
  uint32_t* labels = found.runs().roots();
  const int64_t count = kernels::number_regions(labels, table.size());
  Components result{count, Tensor::empty(DType::Int32, mask.shape()), Tensor::empty(DType::Int32, {count, 4}),
                    Tensor::empty(DType::Int32, {count}), Tensor::empty(DType::Float64, {count, 2})};
  kernels::paint_runs(result.labels.data<int32_t>(), found.bits().width, table, labels);
  kernels::measure_regions(
      {result.boxes.data<int32_t>(), result.areas.data<int32_t>(), result.centroids.data<double>()}, table,
      labels);
  return result;
}

}  // namespace tensorlane::regions
