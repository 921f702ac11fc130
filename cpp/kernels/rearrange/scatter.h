#pragma once

// Writes elements to the places that a table of offsets picks. It runs on one thread, in that table's order,
// so that the outcome of repeated indices depends on nothing but the values.

#include <array>
#include <string_view>

#include "core/dtype.h"
#include "kernels/loops/loop_plan.h"

namespace tensorlane::kernels {

// How a value meets the element that is there.
enum class Combine : uint8_t { Add, Mul, Min, Max, Replace };
inline constexpr std::array<std::string_view, 4> kCombineNames = {"add", "mul", "min", "max"};

// Each element of `from` meets the one that lies its offset past the matching element of `to`. `offsets` must
// be row-major. `dtype` is computable, unless the values replace.
void scatter(const Shape& shape, const Strided& to, const Strided& from, const Strided& offsets, DType dtype,
             Combine combine);

}  // namespace tensorlane::kernels
