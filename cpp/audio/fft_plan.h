#pragma once

#include "audio/kernels/fft.h"
#include "audio/workspace.h"

namespace tensorlane::audio {

using kernels::FftKind;
using kernels::FftPlan;

// Whether a long line may be folded. Which way a line goes must depend on its length alone, since the last
// bits differ.
enum class Folding : uint8_t { Never, IfLong };

// The plan lives as long as `workspace`. It takes time in proportion to n, or with a fold to its square root.
const FftPlan& plan_fft(Workspace& workspace, FftKind kind, DType dtype, size_t n, double scale = 1,
                        Folding folding = Folding::Never);

}  // namespace tensorlane::audio
