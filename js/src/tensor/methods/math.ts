import type { DType, FloatOf } from '../../runtime/dtypes.js';
import type { Tensor } from '../../runtime/handle.js';
import { binary, type CommonOf, type Operand, type OutOptions, unary } from './elementwise.js';

/**
 * Math functions, element by element. Integers and bool give float32. Each gives the same bits on every engine, and
 * docs/accuracy.md states its error.
 */
export class MathMethods<D extends DType> {
  /** Returns the square root of each element, correctly rounded. Integers and bool give float32. */
  sqrt(options?: OutOptions): Tensor<FloatOf<D>> {
    return unary('sqrt', this, options);
  }

  /** Returns `1 / sqrt(this)` for each element. Integers and bool give float32. */
  rsqrt(options?: OutOptions): Tensor<FloatOf<D>> {
    return unary('rsqrt', this, options);
  }

  /** Returns `e ** this` for each element. Integers and bool give float32. */
  exp(options?: OutOptions): Tensor<FloatOf<D>> {
    return unary('exp', this, options);
  }

  /**
   * Returns `exp(this) - 1` for each element, and stays accurate near zero. Integers and bool give float32.
   */
  expm1(options?: OutOptions): Tensor<FloatOf<D>> {
    return unary('expm1', this, options);
  }

  /** Returns the natural logarithm of each element. Integers and bool give float32. */
  log(options?: OutOptions): Tensor<FloatOf<D>> {
    return unary('log', this, options);
  }

  /**
   * Returns `log(1 + this)` for each element, and stays accurate near zero. Integers and bool give float32.
   */
  log1p(options?: OutOptions): Tensor<FloatOf<D>> {
    return unary('log1p', this, options);
  }

  /** Returns the base-2 logarithm of each element. Integers and bool give float32. */
  log2(options?: OutOptions): Tensor<FloatOf<D>> {
    return unary('log2', this, options);
  }

  /** Returns the base-10 logarithm of each element. Integers and bool give float32. */
  log10(options?: OutOptions): Tensor<FloatOf<D>> {
    return unary('log10', this, options);
  }

  /**
   * Returns `log(exp(this) + exp(x))` for each element, without overflowing on the way. Integers and bool
   * give float32. Shapes broadcast: an axis that is missing or has length 1 is repeated to match.
   */
  logAddExp<X extends Operand>(x: X, options?: OutOptions): Tensor<FloatOf<CommonOf<D, X>>> {
    return binary('logAddExp', this, x, options);
  }

  /** Returns the sine of each element, an angle in radians. Integers and bool give float32. */
  sin(options?: OutOptions): Tensor<FloatOf<D>> {
    return unary('sin', this, options);
  }

  /** Returns the cosine of each element, an angle in radians. Integers and bool give float32. */
  cos(options?: OutOptions): Tensor<FloatOf<D>> {
    return unary('cos', this, options);
  }

  /** Returns the tangent of each element, an angle in radians. Integers and bool give float32. */
  tan(options?: OutOptions): Tensor<FloatOf<D>> {
    return unary('tan', this, options);
  }

  /** Returns the arcsine of each element, in radians from -π/2 to π/2. Integers and bool give float32. */
  asin(options?: OutOptions): Tensor<FloatOf<D>> {
    return unary('asin', this, options);
  }

  /** Returns the arccosine of each element, in radians from 0 to π. Integers and bool give float32. */
  acos(options?: OutOptions): Tensor<FloatOf<D>> {
    return unary('acos', this, options);
  }

  /** Returns the arctangent of each element, in radians from -π/2 to π/2. Integers and bool give float32. */
  atan(options?: OutOptions): Tensor<FloatOf<D>> {
    return unary('atan', this, options);
  }

  /**
   * Returns the angle of each point `(x, this)`, in radians from -π to π: `y.atan2(x)` is like
   * `Math.atan2(y, x)`. Integers and bool give float32. Shapes broadcast: an axis that is missing or has
   * length 1 is repeated to match.
   */
  atan2<X extends Operand>(x: X, options?: OutOptions): Tensor<FloatOf<CommonOf<D, X>>> {
    return binary('atan2', this, x, options);
  }

  /**
   * Returns `sqrt(this ** 2 + x ** 2)` for each element, without overflowing on the way. Integers and bool
   * give float32. Shapes broadcast: an axis that is missing or has length 1 is repeated to match.
   */
  hypot<X extends Operand>(x: X, options?: OutOptions): Tensor<FloatOf<CommonOf<D, X>>> {
    return binary('hypot', this, x, options);
  }

  /** Returns the hyperbolic sine of each element. Integers and bool give float32. */
  sinh(options?: OutOptions): Tensor<FloatOf<D>> {
    return unary('sinh', this, options);
  }

  /** Returns the hyperbolic cosine of each element. Integers and bool give float32. */
  cosh(options?: OutOptions): Tensor<FloatOf<D>> {
    return unary('cosh', this, options);
  }

  /** Returns the hyperbolic tangent of each element. Integers and bool give float32. */
  tanh(options?: OutOptions): Tensor<FloatOf<D>> {
    return unary('tanh', this, options);
  }

  /** Returns the inverse hyperbolic sine of each element. Integers and bool give float32. */
  asinh(options?: OutOptions): Tensor<FloatOf<D>> {
    return unary('asinh', this, options);
  }

  /** Returns the inverse hyperbolic cosine of each element. Integers and bool give float32. */
  acosh(options?: OutOptions): Tensor<FloatOf<D>> {
    return unary('acosh', this, options);
  }

  /** Returns the inverse hyperbolic tangent of each element. Integers and bool give float32. */
  atanh(options?: OutOptions): Tensor<FloatOf<D>> {
    return unary('atanh', this, options);
  }

  /**
   * Returns Gauss's error function of each element, an S-shaped curve from -1 to 1. Integers and bool give
   * float32.
   */
  erf(options?: OutOptions): Tensor<FloatOf<D>> {
    return unary('erf', this, options);
  }

  /**
   * Turns each element, such as a model's raw score, into a probability from 0 to 1: `1 / (1 + exp(-this))`,
   * without overflowing on the way. Integers and bool give float32.
   */
  sigmoid(options?: OutOptions): Tensor<FloatOf<D>> {
    return unary('sigmoid', this, options);
  }

  /**
   * Returns the GELU activation of each element: `this * (1 + erf(this / sqrt(2))) / 2`. This is the exact
   * form, not the tanh approximation. Integers and bool give float32.
   */
  gelu(options?: OutOptions): Tensor<FloatOf<D>> {
    return unary('gelu', this, options);
  }
}
