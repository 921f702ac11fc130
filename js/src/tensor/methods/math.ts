import type { DType, FloatOf } from '../../runtime/dtypes.js';
import type { Tensor } from '../../runtime/handle.js';
import { binary, type CommonOf, type Operand, type OutOptions, unary } from './elementwise.js';

/**
 * Math functions, element by element. Integers and bool give float32. Each gives the same bits on every engine, and
 * docs/accuracy.md states its error.
 */
export class MathMethods<D extends DType> {
  /** The square root, correctly rounded. */
  sqrt(options?: OutOptions): Tensor<FloatOf<D>> {
    return unary('sqrt', this, options);
  }

  /** `1 / sqrt(this)`. */
  rsqrt(options?: OutOptions): Tensor<FloatOf<D>> {
    return unary('rsqrt', this, options);
  }

  /** `e ** this`. */
  exp(options?: OutOptions): Tensor<FloatOf<D>> {
    return unary('exp', this, options);
  }

  /** `exp(this) - 1`, which keeps its digits near zero. */
  expm1(options?: OutOptions): Tensor<FloatOf<D>> {
    return unary('expm1', this, options);
  }

  /** The natural logarithm. */
  log(options?: OutOptions): Tensor<FloatOf<D>> {
    return unary('log', this, options);
  }

  /** `log(1 + this)`, which keeps its digits near zero. */
  log1p(options?: OutOptions): Tensor<FloatOf<D>> {
    return unary('log1p', this, options);
  }

  /** The logarithm to base 2. */
  log2(options?: OutOptions): Tensor<FloatOf<D>> {
    return unary('log2', this, options);
  }

  /** The logarithm to base 10. */
  log10(options?: OutOptions): Tensor<FloatOf<D>> {
    return unary('log10', this, options);
  }

  /** `log(exp(this) + exp(x))`, without overflow. */
  logAddExp<X extends Operand>(x: X, options?: OutOptions): Tensor<FloatOf<CommonOf<D, X>>> {
    return binary('logAddExp', this, x, options);
  }

  /** The sine of an angle in radians. */
  sin(options?: OutOptions): Tensor<FloatOf<D>> {
    return unary('sin', this, options);
  }

  /** The cosine of an angle in radians. */
  cos(options?: OutOptions): Tensor<FloatOf<D>> {
    return unary('cos', this, options);
  }

  /** The tangent of an angle in radians. */
  tan(options?: OutOptions): Tensor<FloatOf<D>> {
    return unary('tan', this, options);
  }

  /** The angle with this sine, from -π/2 to π/2. */
  asin(options?: OutOptions): Tensor<FloatOf<D>> {
    return unary('asin', this, options);
  }

  /** The angle with this cosine, from 0 to π. */
  acos(options?: OutOptions): Tensor<FloatOf<D>> {
    return unary('acos', this, options);
  }

  /** The angle with this tangent, from -π/2 to π/2. */
  atan(options?: OutOptions): Tensor<FloatOf<D>> {
    return unary('atan', this, options);
  }

  /** The angle of the point `(x, this)`, from -π to π: `y.atan2(x)`. */
  atan2<X extends Operand>(x: X, options?: OutOptions): Tensor<FloatOf<CommonOf<D, X>>> {
    return binary('atan2', this, x, options);
  }

  /** `sqrt(this ** 2 + x ** 2)`, without overflow. */
  hypot<X extends Operand>(x: X, options?: OutOptions): Tensor<FloatOf<CommonOf<D, X>>> {
    return binary('hypot', this, x, options);
  }

  /** The hyperbolic sine. */
  sinh(options?: OutOptions): Tensor<FloatOf<D>> {
    return unary('sinh', this, options);
  }

  /** The hyperbolic cosine. */
  cosh(options?: OutOptions): Tensor<FloatOf<D>> {
    return unary('cosh', this, options);
  }

  /** The hyperbolic tangent. */
  tanh(options?: OutOptions): Tensor<FloatOf<D>> {
    return unary('tanh', this, options);
  }

  /** The inverse of `sinh`. */
  asinh(options?: OutOptions): Tensor<FloatOf<D>> {
    return unary('asinh', this, options);
  }

  /** The inverse of `cosh`. */
  acosh(options?: OutOptions): Tensor<FloatOf<D>> {
    return unary('acosh', this, options);
  }

  /** The inverse of `tanh`. */
  atanh(options?: OutOptions): Tensor<FloatOf<D>> {
    return unary('atanh', this, options);
  }

  /** The error function. */
  erf(options?: OutOptions): Tensor<FloatOf<D>> {
    return unary('erf', this, options);
  }

  /** `1 / (1 + exp(-this))`, without overflow. */
  sigmoid(options?: OutOptions): Tensor<FloatOf<D>> {
    return unary('sigmoid', this, options);
  }

  /** `this * (1 + erf(this / sqrt(2))) / 2`: the exact GELU, not its tanh approximation. */
  gelu(options?: OutOptions): Tensor<FloatOf<D>> {
    return unary('gelu', this, options);
  }
}
