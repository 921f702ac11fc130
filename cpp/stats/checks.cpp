#include "stats/checks.h"

#include "core/error.h"
#include "ops/element.h"
#include "ops/elementwise.h"
#include "ops/gather.h"
#include "ops/pieces.h"
#include "ops/reduce.h"

namespace tensorlane::stats {

void require_line(const Tensor& t, const char* name) {
  require_countable(t);
  if (t.rank() != 1) fail(ErrorCode::Shape, "{} must have rank 1, got shape {}", name, t.shape());
}

int64_t require_below(const Tensor& t, int64_t limit, const char* name) {
  if (t.size() == 0) return 0;
  require_integers(t, name);
  const auto [low, high] = extremes_of(t);
  if (low < 0 || high >= static_cast<double>(limit))
    fail(ErrorCode::Index, "{} must be from 0 to {}, got {}", name, limit - 1, low < 0 ? low : high);
  return static_cast<int64_t>(high) + 1;
}

void require_ascending(const Tensor& t, const char* name) {
  if (!all_true(elementwise(Op::Le, {slice_of(t, 0, {0, -1}), slice_of(t, 0, {1, {}})})))
    fail(ErrorCode::InvalidArgument, "{} must ascend, and have no NaN", name);
}

std::pair<double, double> extremes_of(const Tensor& t) {
  return {item(reduce(Reduction::Min, t)).real(), item(reduce(Reduction::Max, t)).real()};
}

}  // namespace tensorlane::stats
