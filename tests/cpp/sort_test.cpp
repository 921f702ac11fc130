// The sorting kernels against std::stable_sort, with scratch of exactly the size that they ask for.

#include "kernels/sort/sort.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <functional>
#include <numeric>
#include <random>
#include <vector>

namespace tensorlane::kernels {
namespace {

template <class T>
std::vector<std::vector<T>> hard_rows(size_t length) {
  using Bits = std::conditional_t<sizeof(T) == 4, uint32_t, uint64_t>;
  std::mt19937_64 engine(length);
  const auto from_bits = [](uint64_t bits) {
    const T value = std::bit_cast<T>(static_cast<Bits>(bits));
    return std::isnan(value) ? std::numeric_limits<T>::quiet_NaN() : value;
  };
  const std::function<T(size_t)> patterns[] = {
      [&](size_t) { return from_bits(engine()); },
      [&](size_t) { return from_bits(engine() >> engine() % 64); },  // The deepest nesting of splits.
      [&](size_t) { return from_bits(engine() % 2 << (8 * sizeof(T) - 1)); },  // For floats, both zeros.
      [&](size_t) { return static_cast<T>(engine() % 2); },
      [&](size_t i) { return static_cast<T>(i); },
      [&](size_t i) { return static_cast<T>(length - i); },
      [&](size_t i) { return static_cast<T>(std::min(i, length - i)); },
      [&](size_t i) { return static_cast<T>(i % 32); },  // The most contenders for a selection.
  };
  std::vector<std::vector<T>> rows;
  for (const auto& pattern : patterns) {
    std::vector<T>& row = rows.emplace_back(length);
    for (size_t i = 0; i < length; ++i) row[i] = pattern(i);
  }
  return rows;
}

template <class T>
void expect_stable_order(const std::vector<T>& row, bool descending) {
  const size_t length = row.size();
  std::vector<int32_t> order(length);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, [&](int32_t i, int32_t j) {
    return !std::isnan(row[i]) && (std::isnan(row[j]) || (descending ? row[j] < row[i] : row[i] < row[j]));
  });
  std::vector<T> expected(length);
  std::ranges::transform(order, expected.begin(), [&](int32_t i) { return row[i]; });
  const auto bytes_of = [](std::vector<T>& values) { return reinterpret_cast<std::byte*>(values.data()); };

  const SortRows rows{reinterpret_cast<const std::byte*>(row.data()), dtype_of<T>(), length, descending};
  std::vector<T> sorted(length);
  sort_rows(rows, 0, 1, bytes_of(sorted), std::vector<std::byte>(sort_scratch_bytes(rows)).data());
  EXPECT_EQ(std::memcmp(sorted.data(), expected.data(), length * sizeof(T)), 0);

  for (const size_t wanted : {size_t{1}, size_t{2}, size_t{16}, length / 4, length}) {
    if (wanted == 0 || wanted > length) continue;
    std::vector<int32_t> positions(wanted);
    std::vector<T> chosen(wanted);
    rank_rows(rows, 0, 1, wanted, positions.data(), bytes_of(chosen),
              std::vector<std::byte>(rank_scratch_bytes(rows, wanted)).data());
    EXPECT_TRUE(std::equal(positions.begin(), positions.end(), order.begin())) << wanted << " wanted";
    EXPECT_EQ(std::memcmp(chosen.data(), expected.data(), wanted * sizeof(T)), 0) << wanted << " wanted";
  }
}

template <class T>
class Sort : public testing::Test {};
using Elements = testing::Types<float, double, uint32_t, int64_t>;
TYPED_TEST_SUITE(Sort, Elements);

TYPED_TEST(Sort, MatchesAStableSort) {
  constexpr int kPastTheCache = 200'000 / sizeof(TypeParam) + 1;
  for (const size_t length : {1, 2, 3, 15, 16, 17, 32, 33, 64, 65, 255, 257, 259, 2049, kPastTheCache}) {
    int pattern = 0;
    for (const auto& row : hard_rows<TypeParam>(length)) {
      SCOPED_TRACE(testing::Message() << "length " << length << ", pattern " << pattern++);
      expect_stable_order(row, true);
      if (length < 10'000) expect_stable_order(row, false);
    }
  }
}

}  // namespace
}  // namespace tensorlane::kernels
