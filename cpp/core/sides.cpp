#include "core/sides.h"

#include "core/error.h"

namespace tensorlane {

int checked_side(std::string_view name, int64_t side) {
  if (side < 1) fail(ErrorCode::InvalidArgument, "{} must be at least 1, got {}", name, side);
  if (side > kMaxSide) fail(ErrorCode::Limit, "{} is {}, past the limit of {}", name, side, kMaxSide);
  return static_cast<int>(side);
}

}  // namespace tensorlane
