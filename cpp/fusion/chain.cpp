#include "fusion/chain.h"

#include <functional>

#include "core/error.h"
#include "core/views.h"
#include "fusion/pass.h"
#include "ops/copy.h"

namespace tensorlane {

// An op may bring a check with it.
Chain::Chain(size_t most_ops) : anchors_(2 * most_ops) { links_.reserve(anchors_.size()); }

int Chain::maker_of(const Tensor& t) const {
  const auto distance = reinterpret_cast<uintptr_t>(t.bytes()) - reinterpret_cast<uintptr_t>(anchors_.data());
  const size_t link = distance / sizeof(ElementBits);
  return link < links_.size() ? static_cast<int>(link) : kNoLink;
}

Link& Chain::append(const kernels::MapTask& task, std::span<const MapInput> inputs, DType kernel_result,
                    DType dtype, const Shape& shape) {
  if (links_.size() == anchors_.size()) fail(ErrorCode::Limit, "the chain is full");
  const Tensor anchor = borrow_element(anchors_[links_.size()], dtype);
  Link link{task, kernel_result, anchor.view(views::broadcast_to(anchor.info(), shape))};
  for (const auto& [tensor, as, kernel_dtype] : inputs) {
    const int maker = maker_of(*tensor);
    // The element of a scalar belongs to its step.
    const bool is_scalar = maker == kNoLink && tensor->rank() == 0;
    link.inputs.push_back({is_scalar ? clone(*tensor) : *tensor, as, kernel_dtype, maker});
  }
  return links_.emplace_back(std::move(link));
}

Tensor Chain::add(const ElementwiseStep& step) {
  int check = kNoLink;
  if (const std::optional<Op> relation = step.undefined_if()) {
    ElementwiseStep comparison;
    comparison.plan(*relation, {*step.inputs()[1].tensor, 0});
    check = maker_of(add(comparison));
    links_.back().refuses = relation;
  }
  Link& link = append(step.task(), step.inputs(), step.kernel_result(), step.dtype(), step.shape());
  link.check = check;
  return link.result;
}

Tensor Chain::add_cast(const Tensor& t, DType dtype, CastRule rule) {
  if (dtype == t.dtype()) return t;
  t.require_computable();
  if (is_packed(dtype) || dtype == DType::String)
    fail(ErrorCode::DType, "a chain cannot make {}; convert its result", dtype);
  const std::array inputs = {MapInput{&t, t.dtype(), t.dtype()}};
  Link& link = append({kernels::convert_kernel}, inputs, dtype, dtype, t.shape());
  link.cast = kernels::Converter(t.dtype(), dtype, rule);
  link.task.context = &link.cast;
  return link.result;
}

Tensor Chain::run(const Tensor& result, const Tensor* out) {
  const int last = maker_of(result);
  if (last == kNoLink && out == nullptr) return clone(result);
  Tensor target = result_in(out, result.dtype(), result.shape());
  if (last == kNoLink) {
    copy_to(result, target);
  } else if (target.size() > 0) {
    run_links(std::span(links_).first(last + 1), target);
  }
  return target;
}

}  // namespace tensorlane
