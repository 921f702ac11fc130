#pragma once

// The methods and their errors are in kernels/math.

#include "kernels/elementwise/functors/lanes.h"
#include "kernels/elementwise/math/normal.h"
#include "kernels/elementwise/math/power.h"
#include "kernels/elementwise/math/rare_functions.h"
#include "kernels/elementwise/math/trigonometry.h"

namespace tensorlane::kernels::functors {

#define TL_MATH_FUNCTOR(Name, expression) \
  struct Name {                           \
    template <FloatVec V>                 \
    TL_INLINE static V apply(V v) {       \
      return expression;                  \
    }                                     \
  }
TL_MATH_FUNCTOR(Sqrt, sqrt(v));                   // Correctly rounded.
TL_MATH_FUNCTOR(Rsqrt, math::kOne<V> / sqrt(v));  // Two roundings: within 1.5 ULP.
TL_MATH_FUNCTOR(Reciprocal, math::kOne<V> / v);
TL_MATH_FUNCTOR(Expm1, math::expm1(v));
TL_MATH_FUNCTOR(Log, math::log(v));
TL_MATH_FUNCTOR(Log1p, math::log1p(v));
TL_MATH_FUNCTOR(Log2, math::log2(v));
TL_MATH_FUNCTOR(Log10, math::log10(v));
TL_MATH_FUNCTOR(Sin, math::sin(v));
TL_MATH_FUNCTOR(Cos, math::cos(v));
TL_MATH_FUNCTOR(Tanh, math::tanh(v));
TL_MATH_FUNCTOR(Erf, math::erf(v));
TL_MATH_FUNCTOR(Gelu, math::gelu(v));
#undef TL_MATH_FUNCTOR

template <auto Function>
struct InFloat64 {
  template <FloatVec V, class... More>
  TL_INLINE static V apply(V v, More... more) {
    if constexpr (std::is_same_v<V, F64>) {
      return Function(v, more...);
    } else {
      return demote(Function(math::promote_low(v), math::promote_low(more)...),
                    Function(math::promote_high(v), math::promote_high(more)...));
    }
  }
};

using Tan = InFloat64<math::tan>;
using Asin = InFloat64<math::asin>;
using Acos = InFloat64<math::acos>;
using Atan = InFloat64<math::atan>;
using Sinh = InFloat64<math::sinh>;
using Cosh = InFloat64<math::cosh>;
using Asinh = InFloat64<math::asinh>;
using Acosh = InFloat64<math::acosh>;
using Atanh = InFloat64<math::atanh>;
using Atan2 = InFloat64<math::atan2>;
using Hypot = InFloat64<math::hypot>;
using LogAddExp = InFloat64<math::log_add_exp>;

struct Exp {
  template <FloatVec V, size_t N>
  TL_INLINE static void apply_each(V (&v)[N]) {
    math::exp_each(v);
  }
};

struct Sigmoid {
  template <FloatVec V, size_t N>
  TL_INLINE static void apply_each(V (&v)[N]) {
    math::sigmoid_each(v);
  }
};

struct Pow {
  template <NumberVec V>
  TL_INLINE static V apply(V base, V exponent) {
    if constexpr (FloatVec<V>) {
      return math::pow(base, exponent);
    } else {
      // By repeated squaring. A negative exponent is refused before any kernel runs.
      Bits<V> result = splat<Bits<V>>(1);
      for (Bits<V> square = wrapping(base), left = wrapping(exponent); any(left);
           left >>= 1, square *= square)
        result = select(-(left & 1), result * square, result);
      return as<V>(result);
    }
  }
};

}  // namespace tensorlane::kernels::functors
