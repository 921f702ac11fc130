#pragma once

// Binary search in dense values that ascend as sort() leaves them: -0 ties with 0, and NaN comes last.

#include <cstddef>
#include <cstdint>

#include "core/dtype.h"

namespace tensorlane::kernels {

enum class Sought : uint8_t {
  Left,    // How many of the sorted values come before.
  Right,   // How many come before or tie.
  Member,  // 1 if one of them is equal, which NaN never is, and otherwise 0.
};

struct Sorted {
  const std::byte* values;
  size_t count;
  DType dtype;  // One that arithmetic_dtype() gives.
};

// `values` have the dtype of `sorted`.
void search(const Sorted& sorted, Sought sought, const std::byte* values, size_t count, int32_t* found);

// Writes the number of the run of ties that each value is in to `runs[order[i]]`, and where each run starts
// to `starts`. Returns how many there are.
size_t number_runs(const Sorted& sorted, const int32_t* order, int32_t* runs, int32_t* starts);

// Replaces each x with the value of the polyline there, by the steps of NumPy's interp. `after` is what
// Sought::Right gave for it in `xs`.
void interpolate(double* x, const int32_t* after, size_t count, const double* xs, const double* ys,
                 size_t points);

}  // namespace tensorlane::kernels
