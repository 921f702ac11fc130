#pragma once

// Folds the lines of a tensor of any strides and dtype, on all threads. Lines that lie dense in memory are
// folded along their length. Lines that lie side by side are folded across, whole rows at a time, in the same
// order of operations. So memory is read in order either way, and the layout never shows in the result.

#include <span>

#include "kernels/convert/convert.h"
#include "kernels/loops/loop_plan.h"
#include "kernels/reduce/fold.h"

namespace tensorlane::kernels {

struct ReduceTask {
  Fold fold;
  DType dtype;               // Of the totals.
  Converter converter;       // From memory to that dtype.
  size_t length;             // Of each line: from 1 to kLongestLine, or as takes_whole() allows.
  ptrdiff_t stride;          // Bytes between the elements of a line.
  bool keeps_totals = true;  // If not, their operand is left as it is.
};

// Whether lines can be given whole, which reads their blocks in the order of memory: they fit a staging
// block, and their last block is not short. They must be dense, and so must the entries that their blocks get
// in the totals and the positions.
bool takes_whole(int64_t length);

// `shape` is the positions of the lines, and must not be empty of elements. The operands are the first
// element of each line, then the totals. SquaredDeviations takes a third, the centers. Min and Max may have
// one too, which receives the int32 position of each total in its line.
void reduce_lines(const ReduceTask& task, const Shape& shape, std::span<const Strided> operands);

}  // namespace tensorlane::kernels
