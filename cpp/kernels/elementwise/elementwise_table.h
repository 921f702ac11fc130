#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "kernels/loops/map.h"

// The table of elementwise ops. A row is: the functor (in functors/), the public name, the number of
// operands, the ResultRule, and the rough number of vector instructions an element.
// clang-format off
#define TL_ELEMENTWISE_OPS(ROW)                     \
  ROW(Add,        "add",        2, Common,     1)   \
  ROW(Sub,        "sub",        2, Common,     1)   \
  ROW(Mul,        "mul",        2, Common,     1)   \
  ROW(Div,        "div",        2, Float,      2)   \
  ROW(RSub,       "rsub",       2, Common,     1)   \
  ROW(RDiv,       "rdiv",       2, Float,      2)   \
  ROW(Reciprocal, "reciprocal", 1, Float,      2)   \
  ROW(CopySign,   "copySign",   2, Float,      1)   \
  ROW(FloorDiv,   "floorDiv",   2, Common,     20)  \
  ROW(Mod,        "mod",        2, Common,     20)  \
  ROW(Minimum,    "minimum",    2, Common,     2)   \
  ROW(Maximum,    "maximum",    2, Common,     2)   \
  ROW(Clip,       "clip",       3, Common,     4)   \
  ROW(Neg,        "neg",        1, Common,     1)   \
  ROW(Abs,        "abs",        1, Common,     1)   \
  ROW(Sign,       "sign",       1, Common,     2)   \
  ROW(Square,     "square",     1, Common,     1)   \
  ROW(Relu,       "relu",       1, Common,     1)   \
  ROW(Floor,      "floor",      1, Common,     1)   \
  ROW(Ceil,       "ceil",       1, Common,     1)   \
  ROW(Round,      "round",      1, Common,     1)   \
  ROW(Trunc,      "trunc",      1, Common,     1)   \
  ROW(Eq,         "eq",         2, Comparison, 1)   \
  ROW(Ne,         "ne",         2, Comparison, 1)   \
  ROW(Lt,         "lt",         2, Comparison, 1)   \
  ROW(Le,         "le",         2, Comparison, 1)   \
  ROW(Gt,         "gt",         2, Comparison, 1)   \
  ROW(Ge,         "ge",         2, Comparison, 1)   \
  ROW(IsNaN,      "isNaN",      1, Comparison, 1)   \
  ROW(IsInf,      "isInf",      1, Comparison, 1)   \
  ROW(IsFinite,   "isFinite",   1, Comparison, 1)   \
  ROW(And,        "and",        2, Common,     1)   \
  ROW(Or,         "or",         2, Common,     1)   \
  ROW(Xor,        "xor",        2, Common,     1)   \
  ROW(Not,        "not",        1, Common,     1)   \
  ROW(ShiftLeft,  "shiftLeft",  2, Common,     4)   \
  ROW(ShiftRight, "shiftRight", 2, Common,     4)   \
  ROW(BitCount,   "bitCount",   1, Count,      4)   \
  ROW(Sqrt,       "sqrt",       1, Float,      2)   \
  ROW(Rsqrt,      "rsqrt",      1, Float,      4)   \
  ROW(Exp,        "exp",        1, Float,      6)   \
  ROW(Expm1,      "expm1",      1, Float,      8)   \
  ROW(Log,        "log",        1, Float,      8)   \
  ROW(Log1p,      "log1p",      1, Float,      10)  \
  ROW(Log2,       "log2",       1, Float,      10)  \
  ROW(Log10,      "log10",      1, Float,      10)  \
  ROW(Sin,        "sin",        1, Float,      12)  \
  ROW(Cos,        "cos",        1, Float,      12)  \
  ROW(Tanh,       "tanh",       1, Float,      8)   \
  ROW(Erf,        "erf",        1, Float,      12)  \
  ROW(Sigmoid,    "sigmoid",    1, Float,      8)   \
  ROW(Gelu,       "gelu",       1, Float,      16)  \
  ROW(Tan,        "tan",        1, Float,      30)  \
  ROW(Asin,       "asin",       1, Float,      30)  \
  ROW(Acos,       "acos",       1, Float,      30)  \
  ROW(Atan,       "atan",       1, Float,      30)  \
  ROW(Sinh,       "sinh",       1, Float,      30)  \
  ROW(Cosh,       "cosh",       1, Float,      30)  \
  ROW(Asinh,      "asinh",      1, Float,      30)  \
  ROW(Acosh,      "acosh",      1, Float,      30)  \
  ROW(Atanh,      "atanh",      1, Float,      30)  \
  ROW(Atan2,      "atan2",      2, Float,      30)  \
  ROW(Hypot,      "hypot",      2, Float,      12)  \
  ROW(LogAddExp,  "logAddExp",  2, Float,      40)  \
  ROW(Pow,        "pow",        2, Common,     30)
// clang-format on

namespace tensorlane::kernels {

#define TL_ENUMERATOR(functor, ...) functor,
enum class Op : uint8_t { TL_ELEMENTWISE_OPS(TL_ENUMERATOR) };
#undef TL_ENUMERATOR

enum class ResultRule : uint8_t {
  Common,      // The operands' common dtype.
  Float,       // The same if it is a float, else float32.
  Comparison,  // bool.
  Count,       // uint8.
};

// The dtypes that kernels are instantiated for. All others pass through their arithmetic_dtype().
inline constexpr std::array kKernelDTypes = {DType::Bool,   DType::Int32,   DType::Int64,
                                             DType::UInt64, DType::Float32, DType::Float64};

struct OpTraits {
  std::string_view name;
  int arity;
  ResultRule rule;
  int cost;
  std::array<MapKernel, kKernelDTypes.size()> kernels;  // Null where the functor does not take the dtype.

  MapKernel kernel_for(DType kernel_dtype) const {
    return kernels[std::ranges::find(kKernelDTypes, kernel_dtype) - kKernelDTypes.begin()];
  }
};

// In the order of Op.
std::span<const OpTraits> elementwise_ops();

inline const OpTraits& traits_of(Op op) { return elementwise_ops()[static_cast<size_t>(op)]; }

// in[1] where the bool in[0] is set, else in[2], for elements of `width` bytes.
MapKernel where_kernel(int width);

}  // namespace tensorlane::kernels
