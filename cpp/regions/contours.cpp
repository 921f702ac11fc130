// A region has one outer border, which passes its first pixel, and a hole has one, which passes the pixel
// before its first. So the runs say where every border starts, and tracing needs to mark nothing.

#include "regions/contours.h"

#include <cstring>

#include "core/error.h"
#include "regions/kernels/trace_border.h"

namespace tensorlane::regions {

Contours::Contours(const Tensor& mask, bool holes) : mask_(mask, true) {
  const Runs gaps = mask_.gaps();
  const uint32_t* gap_roots = gaps.roots();
  const uint32_t* roots = mask_.runs().roots();
  const auto [runs, first, rows] = mask_.runs().table;
  for (int32_t y = 0; y < rows; ++y) {
    for (uint32_t run = first[y]; run < first[y + 1]; ++run) {
      const uint32_t gap_before = run + y;
      if (roots[run] == run && (holes || gap_roots[gap_before] == 0))
        starts_.push_back({runs[run].begin, y, false});
      if (holes && gap_roots[gap_before + 1] == gap_before + 1)
        starts_.push_back({runs[run].end - 1, y, true});
    }
    if (starts_.size() > kMostContours) {
      fail(ErrorCode::Limit,
           "the mask has more contours than the limit of {}; erode() its noise away, or use "
           "connectedComponents()",
           kMostContours);
    }
  }
}

Tensor Contours::operator[](size_t index) const {
  constexpr size_t kUsualCorners = 1024;
  const auto [x, y, is_hole] = starts_[starts_.size() - 1 - index];
  int32_t usual[2 * kUsualCorners];
  const size_t count = kernels::trace_border(usual, kUsualCorners, mask_.bits(), x, y, is_hole);
  Tensor corners = Tensor::empty(DType::Int32, {static_cast<int64_t>(count), 2});
  if (count <= kUsualCorners) {
    std::memcpy(corners.bytes(), usual, 8 * count);
  } else {
    kernels::trace_border(corners.data<int32_t>(), count, mask_.bits(), x, y, is_hole);
  }
  return corners;
}

}  // namespace tensorlane::regions
