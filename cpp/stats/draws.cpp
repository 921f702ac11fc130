#include "stats/draws.h"

#include "core/error.h"
#include "kernels/elementwise/generate.h"

namespace tensorlane::stats {

Shape rows_of(const Tensor& t, const char* name) {
  t.require_computable();
  if (t.rank() == 0 || t.shape().back() == 0 || t.shape().back() > INT32_MAX)
    fail(ErrorCode::Shape, "{} must have a last axis of 1 to {} choices, got shape {}", name, INT32_MAX,
         t.shape());
  Shape rows = t.shape();
  rows.erase(t.rank() - 1);
  return rows;
}

std::string row_name(int64_t position, const Shape& rows) {
  return format(rows.empty() ? "the row" : "the row at {}", {index_at(position, rows)});
}

Tensor uniforms(uint64_t seed, int64_t skipped, const Shape& shape) {
  TensorInfo wanted = TensorInfo::dense(DType::Float64, shape);
  wanted.offset = skipped % kernels::kUniformStep;
  const Tensor all = Tensor::empty(DType::Float64, {wanted.offset + wanted.size()});
  kernels::fill_uniform(all.data<double>(), static_cast<size_t>(skipped - wanted.offset),
                        static_cast<size_t>(all.size()), seed, 53);
  return all.view(std::move(wanted));
}

}  // namespace tensorlane::stats
