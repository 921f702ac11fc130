#pragma once

#include <span>
#include <vector>

#include "fusion/link.h"
#include "ops/elementwise_step.h"

namespace tensorlane {

// Elementwise ops that are collected first, and then run together with no full-size result but the last.
// Adding an op gives a stand-in for its result: a tensor of the right dtype and shape, but without its
// values. Later ops of the same chain may take that, and nothing else may read it.
class Chain {
 public:
  explicit Chain(size_t most_ops);

  Tensor add(const ElementwiseStep& step);
  Tensor add_cast(const Tensor& t, DType dtype, kernels::CastRule rule = {});

  // The values of `result`, which may be a stand-in. `out` is as for elementwise(). Call it once.
  Tensor run(const Tensor& result, const Tensor* out = nullptr);

 private:
  Link& append(const kernels::MapTask& task, std::span<const MapInput> inputs, DType kernel_result,
               DType dtype, const Shape& shape);
  int maker_of(const Tensor& t) const;

  std::vector<Link> links_;
  // A link's stand-in repeats the element of the same number, by which it is known again.
  std::vector<ElementBits> anchors_;
};

}  // namespace tensorlane
