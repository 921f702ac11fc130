#include "vision/bindings/image_options.h"

namespace tensorlane::bindings {

std::optional<vision::ImageLayout> image_layout_in(const Value& options) {
  if (!options["layout"].is_given()) return std::nullopt;
  return options["layout"].choice<vision::ImageLayout>(vision::kImageLayoutNames);
}

std::vector<Scalar> fill_in(const Value& options) {
  const Value fill = options["fill"];
  if (!fill.is_given()) return {0};
  if (fill.is_scalar()) return {fill.scalar()};
  const std::vector<double> values = fill.numbers();
  return {values.begin(), values.end()};
}

}  // namespace tensorlane::bindings
