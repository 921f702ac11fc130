#pragma once

#include "core/tensor.h"
#include "regions/kernels/runs.h"

namespace tensorlane::regions {

// A table of runs with its memory, and the regions that they form.
struct Runs {
  Storage row_storage;
  Storage run_storage;
  Storage root_storage;
  kernels::RunTable table{};

  explicit Runs(int32_t rows);
  void allocate(int64_t count);
  uint32_t* roots() const { return root_storage.as<uint32_t>(); }
};

// A mask of shape [height, width] and any dtype, in which all but zero is set.
class MaskRuns {
 public:
  MaskRuns(const Tensor& mask, bool diagonal);

  const kernels::BitImage& bits() const { return bits_; }
  const Runs& runs() const { return runs_; }

  // The clear pixels, joined along sides only. Those that reach the outside have root 0.
  Runs gaps() const;

 private:
  kernels::BitImage bits_;
  Storage bit_storage_;
  Runs runs_;
};

}  // namespace tensorlane::regions
