#pragma once

// Fourier transforms of any length. Several lines go through the passes together, one in each lane. A long
// line is instead folded into a matrix, whose columns fill the lanes.

#include <cstddef>
#include <cstdint>

#include "audio/kernels/fft_passes.h"
#include "audio/kernels/lane_lines.h"
#include "kernels/convert/convert.h"

namespace tensorlane::kernels {

// A real transform has the n / 2 + 1 points that are not the mirror image of others.
enum class FftKind : uint8_t { Forward, Inverse, RealForward, RealInverse };

struct FftFold;

// All that a transform of `n` points reads. The tables are complex numbers of `dtype`.
struct FftPlan {
  FftKind kind;
  DType dtype;
  double scale;
  size_t n;
  size_t size;  // Of the complex transform within: half of an even real n, and otherwise n.

  // A real transform's roots of order n. Only a plan with lanes has them in a table too, up to size / 2.
  UnitRoots real_roots;
  const std::byte* real_table;

  // Bluestein's method makes a convolution of `size` points, and that takes transforms of `padded`.
  size_t padded;            // Equals `size` without it.
  const std::byte* chirp;   // exp(-pi i k^2 / size)
  const std::byte* filter;  // The inverse transform of the chirp, wrapped around.

  // The transform of `padded` points is by the passes, unless there is a fold.
  FftPasses passes;
  const FftFold* fold;

  size_t lanes;   // 1 with a fold.
  size_t groups;  // Of lanes, in one block of lines.
  size_t pitch;   // The bytes of a group.

  size_t block_lines() const { return groups * lanes; }
  // A line of wider numbers waits in the spare room to be converted, so that is of two groups.
  int64_t scratch_bytes() const { return static_cast<int64_t>(groups + 2) * static_cast<int64_t>(pitch); }
  // Vector instructions for a group, roughly.
  int64_t cost() const { return static_cast<int64_t>(padded) * (padded == size ? 40 : 100); }
};

// The four-step method, on a matrix of down->n rows and across->n columns: transform the columns, multiply by
// roots of unity, and transform the rows.
struct FftFold {
  const FftPlan* down;
  const FftPlan* across;
  UnitRoots roots;
  const std::byte* lane_roots;  // For each row k, a complex vector with the root k * lane.
  std::byte* scratch;
  size_t scratch_per_thread;
};

// Transforms one group in place. `spare` is as large.
void transform_group(const FftPlan& plan, std::byte* data, std::byte* spare);

// The squared magnitudes of one group's real transform, whose plan has no scale or fold. `powers` is as large
// as `data`, which is left undefined.
void transform_to_powers(const FftPlan& plan, std::byte* data, std::byte* powers);

// Transforms up to block_lines() lines, which zeros fill up to their length. The source has `from_dtype`,
// which `converter` takes to the plan's. Only an inverse may have its source as its target. With a fold it
// uses all threads.
void transform_block(const FftPlan& plan, std::byte* scratch, const LineSet& to, const LineSet& from,
                     size_t lines, DType from_dtype, const Converter& converter);

}  // namespace tensorlane::kernels
