#pragma once

#include "core/storage.h"
#include "vision/kernels/taps.h"

namespace tensorlane::vision {

// The taps of one axis, with their memory.
struct AxisTaps {
  AxisTaps(kernels::Filter filter, kernels::Arithmetic arithmetic, const kernels::AxisResize& axis);

  Storage storage;
  kernels::Taps taps{};
  int results;
  int widest = 0;
  int begin;  // The samples that any result draws on.
  int end = 0;
};

}  // namespace tensorlane::vision
