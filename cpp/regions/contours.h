#pragma once

#include <vector>

#include "core/tensor.h"
#include "regions/mask_runs.h"

namespace tensorlane::regions {

// Each becomes an object in JavaScript, and engines crash on a few times as many.
inline constexpr size_t kMostContours = 1 << 21;

// The borders in a mask, as OpenCV's findContours gives them with CHAIN_APPROX_SIMPLE: the outermost ones,
// or with `holes` all. The one that starts last comes first.
class Contours {
 public:
  Contours(const Tensor& mask, bool holes);

  size_t size() const { return starts_.size(); }

  // int32 [n, 2]. Each is traced when it is asked for.
  Tensor operator[](size_t index) const;

 private:
  struct Start {
    int32_t x;
    int32_t y;
    bool is_hole;
  };

  MaskRuns mask_;
  std::vector<Start> starts_;
};

}  // namespace tensorlane::regions
