#include "regions/kernels/runs.h"

#include "kernels/simd/simd.h"
#include "kernels/threads/parallel.h"

namespace tensorlane::kernels {
namespace {

using namespace simd;

TL_INLINE uint64_t pack_word(const std::byte* from) {
  uint64_t clear = 0;
  for (int i = 0; i < 4; ++i) clear |= uint64_t{bitmask(load<U8>(from + 16 * i) == 0)} << (16 * i);
  return ~clear;
}

// The bits that differ from the one before. `carry` is the last of the word before.
TL_INLINE uint64_t changes_in(uint64_t word, uint64_t& carry) {
  return word ^ (word << 1 | std::exchange(carry, word >> 63));
}

uint32_t root_of(uint32_t* parents, uint32_t run) {
  while (parents[run] != run) run = parents[run] = parents[parents[run]];
  return run;
}

void unite(uint32_t* parents, uint32_t a, uint32_t b) {
  a = root_of(parents, a);
  b = root_of(parents, b);
  parents[std::max(a, b)] = std::min(a, b);
}

}  // namespace

uint32_t pack_row(uint64_t* to, const std::byte* from, size_t width) {
  const size_t whole = width / 64;
  for (size_t i = 0; i < whole; ++i) to[i] = pack_word(from + 64 * i);
  if (const size_t rest = width % 64; whole > 0) {
    to[whole] = pack_word(from + width - 64) >> 1 >> (63 - rest);
  } else {
    std::byte padded[64] = {};
    std::memcpy(padded, from, rest);
    to[0] = pack_word(padded);
  }
  uint32_t changes = 0;
  uint64_t carry = 0;
#pragma GCC unroll 1
  for (size_t i = 0; i <= whole; ++i) changes += std::popcount(changes_in(to[i], carry));
  return changes / 2;
}

void find_runs(const RunTable& table, const BitImage& image) {
  auto* edges = reinterpret_cast<int32_t*>(table.runs);
  for (int32_t y = 0; y < table.rows; ++y) {
    if (table.first[y] == table.first[y + 1]) continue;
    const uint64_t* word = image.row(y);
    uint64_t carry = 0;
    for (int32_t x = 0; x <= image.width; x += 64) {
      for (uint64_t changes = changes_in(*word++, carry); changes != 0; changes &= changes - 1)
        *edges++ = x + std::countr_zero(changes);
    }
  }
}

void find_gaps(const RunTable& gaps, const RunTable& runs, int32_t width) {
  Run* gap = gaps.runs;
  gaps.first[0] = 0;
  for (int32_t y = 0; y < runs.rows; ++y) {
    int32_t begin = -1;
#pragma GCC unroll 1
    for (uint32_t i = runs.first[y]; i < runs.first[y + 1]; ++i)
      *gap++ = {std::exchange(begin, runs.runs[i].end), runs.runs[i].begin};
    *gap++ = {begin, width + 1};
    gaps.first[y + 1] = static_cast<uint32_t>(gap - gaps.runs);
  }
}

void join_runs(uint32_t* roots, const RunTable& table, bool diagonal, bool joins_outside) {
  const auto [runs, first, rows] = table;
  const int32_t reach = diagonal ? 1 : 0;
  for (int32_t y = 0; y < rows; ++y) {
    uint32_t above = first[std::max(y - 1, 0)];
    for (uint32_t i = first[y]; i < first[y + 1]; ++i) {
      const bool is_on_edge = y == 0 || y == rows - 1 || i == first[y] || i + 1 == first[y + 1];
      roots[i] = joins_outside && is_on_edge ? 0 : i;
      while (above < first[y] && runs[above].end + reach <= runs[i].begin) ++above;
      for (uint32_t k = above; k < first[y] && runs[k].begin < runs[i].end + reach; ++k) unite(roots, k, i);
    }
  }
  // A parent comes before its run, and so is settled by then.
#pragma GCC unroll 1
  for (uint32_t i = 0; i < table.size(); ++i) roots[i] = roots[roots[i]];
}

void paint_runs(int32_t* to, size_t width, const RunTable& table, const uint32_t* labels) {
  parallel_for(table.rows, grain_for(static_cast<int64_t>(width) / 4),
               [=](int64_t begin, int64_t end, int /*thread*/) {
                 for (auto y = static_cast<size_t>(begin); y < static_cast<size_t>(end); ++y) {
                   int32_t* row = to + y * width;
                   std::memset(row, 0, 4 * width);
                   for (uint32_t i = table.first[y]; i < table.first[y + 1]; ++i)
                     std::fill(row + table.runs[i].begin, row + table.runs[i].end,
                               static_cast<int32_t>(labels[i]));
                 }
               });
}

}  // namespace tensorlane::kernels
