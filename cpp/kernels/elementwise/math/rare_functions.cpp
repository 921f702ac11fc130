#include "kernels/elementwise/math/rare_functions.h"

#include "kernels/elementwise/math/exponential.h"
#include "kernels/elementwise/math/logarithm.h"
#include "kernels/elementwise/math/trigonometry.h"

namespace tensorlane::kernels::math {
namespace {

template <double Value>
constexpr const F64& kOf = constant<F64, Value>;

constexpr double kPi = std::numbers::pi;
constexpr double kPiLow = 0x1.1a62633145c07p-53;  // What kPi lacks.

[[gnu::noinline]] F64 shared_log1p(F64 x) { return log1p(x); }
[[gnu::noinline]] F64 shared_expm1(F64 x) { return expm1(x); }

// cos(asin(x)), from factors that do not cancel near 1.
TL_INLINE F64 other_leg(F64 x) { return sqrt((kOne<F64> - x) * (kOne<F64> + x)); }

// Past 700, e^|x| may overflow where half of it does not. There it is the square of e^(|x| / 2).
struct Growth {
  TL_INLINE explicit Growth(F64 x)
      : is_huge(abs(x) > kOf<700.0>), m(shared_expm1(abs(select(is_huge, x * kHalf<F64>, x)))) {}

  TL_INLINE F64 half_of(F64 sum) const { return select(is_huge, m * kHalf<F64> * m, sum * kHalf<F64>); }

  I64 is_huge;
  F64 m;  // e^|x| - 1.
};

// log1p(`moderate`), or where the squares in that would overflow, log(2 x).
[[gnu::noinline]] F64 inverse_growth(F64 x, F64 moderate) {
  const auto is_huge = x > kOf<0x1p60>;
  return shared_log1p(select(is_huge, x, moderate)) + select(is_huge, kOf<std::numbers::ln2>, F64{});
}

}  // namespace

// The quotient of the two polynomials of sin and cos, either way up.
F64 tan(F64 x) {
  if (any(abs(x) > constant<F64, kPlainAngleReach>)) [[unlikely]] {
    const auto is_far = abs(x) > constant<F64, kPlainAngleReach>;
    return select(is_far, redo_far_lanes(x, x, false) / redo_far_lanes(x, x, true),
                  tan(select(is_far, F64{}, x)));
  }
  const auto [n, r] = split_quadrant(abs(x));
  const auto [sine, cosine] = reduced_wave(r);
  const U64 is_odd = -(n & constant<U64, 1>);
  return flip_sign(select(is_odd, -cosine, sine) / select(is_odd, sine, cosine), x);
}

// The smaller magnitude over the larger gives an angle up to pi/4. Past pi/8 that is counted from pi/4.
[[gnu::noinline]] F64 atan2(F64 y, F64 x) {
  const auto is_steep = abs(y) > abs(x);
  const F64 smaller = abs(select(is_steep, x, y));
  const F64 larger = abs(select(is_steep, y, x));
  const F64 ratio = select(smaller == larger, select(larger == 0, F64{}, kOne<F64>), smaller / larger);
  const auto is_wide = ratio > kOf<std::numbers::sqrt2 - 1>;
  const F64 t = select(is_wide, (ratio - kOne<F64>) / (ratio + kOne<F64>), ratio);
  const F64 rest = t + t * (t * t) * polynomial<Fits<double>::kAtan>(t * t);

  // The angle is a number of eighths of a turn, plus or minus that rest.
  const auto is_left = as<I64>(x) < 0;
  F64 eighths = select(is_wide, kOne<F64>, F64{});
  eighths = select(is_steep, kTwo<F64> - eighths, eighths);
  eighths = select(is_left, kOf<4.0> - eighths, eighths);
  return flip_sign(eighths * kOf<kPi / 4> + (flip_sign(rest, is_steep ^ is_left) + eighths * kOf<kPiLow / 4>),
                   y);
}

F64 atan(F64 x) { return atan2(x, kOne<F64>); }
F64 asin(F64 x) { return atan2(x, other_leg(x)); }
F64 acos(F64 x) { return atan2(other_leg(x), x); }

F64 sinh(F64 x) {
  const Growth growth(x);
  return flip_sign(growth.half_of(growth.m + growth.m / (growth.m + kOne<F64>)), x);
}

F64 cosh(F64 x) {
  const Growth growth(x);
  const F64 e = growth.m + kOne<F64>;
  return growth.half_of(e + kOne<F64> / e);
}

F64 asinh(F64 x) {
  return flip_sign(inverse_growth(abs(x), abs(x) + x * x / (kOne<F64> + sqrt(kOne<F64> + x * x))), x);
}

F64 acosh(F64 x) {
  const F64 t = x - kOne<F64>;
  // Below 1 the root must be NaN, also where t (t + 2) is positive again.
  return inverse_growth(x, t + sqrt(select(t < 0, t, t + t + t * t)));
}

F64 atanh(F64 x) { return flip_sign(kHalf<F64> * shared_log1p(abs(x + x) / (kOne<F64> - abs(x))), x); }

// A power of two keeps the squares in range. As in C, an infinity wins over a NaN.
F64 hypot(F64 x, F64 y) {
  const F64 larger = max(abs(x), abs(y));
  const F64 scale =
      select(larger > kOf<0x1p500>, kOf<0x1p-600>, select(larger < kOf<0x1p-400>, kOf<0x1p600>, kOne<F64>));
  const F64 length = sqrt(x * scale * (x * scale) + y * scale * (y * scale)) / scale;
  return select((abs(x) == kInfinity<F64>) | (abs(y) == kInfinity<F64>), kInfinity<F64>, length);
}

F64 log_add_exp(F64 x, F64 y) {
  // Equal infinities have no difference.
  F64 ratio[] = {select(x == y, F64{}, -abs(x - y))};
  exp_each(ratio);
  return max(x, y) + shared_log1p(ratio[0]);
}

}  // namespace tensorlane::kernels::math
