#pragma once

// A mask as runs of set pixels. Whatever is done for each run, not each pixel, is nearly free on real masks.

#include <cstddef>
#include <cstdint>

namespace tensorlane::kernels {

struct Run {
  int32_t begin;
  int32_t end;
};

// The runs of row y are [first[y], first[y + 1]).
struct RunTable {
  Run* runs;
  uint32_t* first;
  int32_t rows;

  uint32_t size() const { return first[rows]; }
};

// A bit for each pixel. Each row has a clear bit after its last, and there is a clear row above and below,
// and a word beyond each of those.
struct BitImage {
  uint64_t* words;
  int32_t width;
  int32_t height;

  static size_t words_in_row(int32_t width) { return static_cast<size_t>(width) / 64 + 1; }
  uint64_t* row(int32_t y) const { return words + 1 + static_cast<size_t>(y + 1) * words_in_row(width); }
};

// Sets a row's bits from dense bytes, of which any but zero is set. Returns the number of runs.
uint32_t pack_row(uint64_t* to, const std::byte* from, size_t width);

// `table.first` is filled in already.
void find_runs(const RunTable& table, const BitImage& image);

// The runs of clear pixels, as if the mask had a clear column on each side. Each row has one more.
void find_gaps(const RunTable& gaps, const RunTable& runs, int32_t width);

// Gives each run the first run of its region as its root. With `diagonal`, runs that meet at a corner join.
// With `joins_outside`, so do all that touch an edge of the table. Near-linear: union-find with path halving.
void join_runs(uint32_t* roots, const RunTable& table, bool diagonal, bool joins_outside);

// Writes every pixel of dense rows: the label of its run, or 0.
void paint_runs(int32_t* to, size_t width, const RunTable& table, const uint32_t* labels);

}  // namespace tensorlane::kernels
