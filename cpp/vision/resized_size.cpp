#include "vision/resized_size.h"

#include <algorithm>
#include <cmath>

namespace tensorlane::vision {
namespace {

// Python's round(): halves go to even.
double rounded(double value) { return std::nearbyint(value); }

// One side of the turned crop, and what was asked of it.
struct Side {
  double length;
  double target;  // Zero for none.

  double ratio() const { return target / length; }
};

class SizeRule {
 public:
  SizeRule(std::array<double, 2> lengths, const Framing& framing)
      : sides_{{{lengths[0], real(framing.width)}, {lengths[1], real(framing.height)}}},
        shorter_{std::min(lengths[0], lengths[1]), real(framing.short_side)},
        longer_{std::max(lengths[0], lengths[1]), real(framing.long_side)},
        fit_(framing.fit.value_or(Fit::Stretch)),
        multiple_(fit_ == Fit::Letterbox ? 0 : real(framing.multiple_of)) {}

  double length_of(size_t axis) const {
    const Side& side = sides_[axis];
    const Side& other = sides_[1 - axis];
    const double scaled = side.length * scale_of(axis);
    if (multiple_ != 0) return multiple_near(scaled, side);
    if (shorter_.target != 0) return by_short_side(side.length);
    if (longer_.target != 0) return std::floor(scaled + 0.5);  // Segment Anything
    if (fit_ == Fit::Inside) return std::floor(scaled);        // The max_width and max_height of transformers
    if (other.target == 0 || (side.target != 0 && fit_ != Fit::Cover)) return rounded(scaled);  // Ultralytics
    // Multiplying first keeps an exact half.
    return side.ratio() >= other.ratio() ? side.target : rounded(side.length * other.target / other.length);
  }

 private:
  static double real(std::optional<int64_t> value) { return static_cast<double>(value.value_or(0)); }

  double scale_of(size_t axis) const {
    const bool is_by_side = shorter_.target != 0 || longer_.target != 0;
    const double first = (is_by_side ? shorter_ : sides_[0]).ratio();
    const double second = (is_by_side ? longer_ : sides_[1]).ratio();
    if (first == 0 && second == 0) return 1;
    if (first == 0 || second == 0 || fit_ == Fit::Cover) return std::max(first, second);
    if (fit_ == Fit::Closest) return std::abs(1 - first) < std::abs(1 - second) ? first : second;
    return fit_ == Fit::Stretch && !is_by_side ? sides_[axis].ratio() : std::min(first, second);
  }

  // As in DPT and MiDaS: the nearest multiple, or the next one if that would pass a bound that was asked for.
  double multiple_near(double scaled, const Side& side) const {
    const double most = fit_ == Fit::Inside ? side.target : longer_.target;
    double count = rounded(scaled / multiple_);
    if (most != 0 && count * multiple_ > most) --count;
    if (most == 0 && count * multiple_ < shorter_.target) ++count;
    return std::max(count, 1.0) * multiple_;
  }

  // torchvision's Resize; and with a cap on the long side, the DETR processor of transformers.
  double by_short_side(double length) const {
    const bool is_capped =
        longer_.target != 0 && longer_.length / shorter_.length * shorter_.target > longer_.target;
    const double exact = is_capped ? longer_.target * shorter_.length / longer_.length : shorter_.target;
    if (length == shorter_.length) return rounded(exact);
    return std::floor(rounded(exact) == shorter_.length ? length : exact * length / shorter_.length);
  }

  std::array<Side, 2> sides_;
  Side shorter_;
  Side longer_;
  Fit fit_;
  double multiple_;  // Zero for none.
};

}  // namespace

std::array<double, 2> resized_size(std::array<double, 2> lengths, const Framing& framing) {
  const SizeRule rule(lengths, framing);
  return {std::max(rule.length_of(0), 1.0), std::max(rule.length_of(1), 1.0)};
}

}  // namespace tensorlane::vision
