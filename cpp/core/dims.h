#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <initializer_list>
#include <span>

namespace tensorlane {

inline constexpr int kMaxRank = 8;

// The largest extent or element count: what a JavaScript number holds exactly.
inline constexpr int64_t kMaxCount = (int64_t{1} << 53) - 1;

// One integer per axis, held inline: a shape, strides, an index or a list of axes.
class Dims {
 public:
  Dims() = default;
  Dims(std::initializer_list<int64_t> values) : Dims(std::span(values.begin(), values.size())) {}
  explicit Dims(std::span<const int64_t> values);
  static Dims filled(int rank, int64_t value);

  int rank() const { return rank_; }
  bool empty() const { return rank_ == 0; }
  int64_t& operator[](int axis) { return values_[axis]; }
  int64_t operator[](int axis) const { return values_[axis]; }
  int64_t back() const { return values_[rank_ - 1]; }
  int64_t* begin() { return values_.data(); }
  int64_t* end() { return values_.data() + rank_; }
  const int64_t* begin() const { return values_.data(); }
  const int64_t* end() const { return values_.data() + rank_; }

  // Growing past kMaxRank throws.
  void push_back(int64_t value) {
    if (rank_ == kMaxRank) refuse_rank(kMaxRank + 1);
    values_[rank_++] = value;
  }
  void insert(int axis, int64_t value);
  void erase(int axis);

  bool operator==(const Dims& other) const { return std::equal(begin(), end(), other.begin(), other.end()); }

  [[noreturn]] static void refuse_rank(int64_t rank);

 private:
  std::array<int64_t, kMaxRank> values_{};
  int rank_ = 0;
};

using Shape = Dims;

// Refuses negative extents, and shapes whose non-zero extents multiply past kMaxCount.
int64_t checked_count(const Shape& shape);

// Element strides of a dense row-major layout. A zero extent counts as one, as in NumPy and PyTorch.
Dims row_major_strides(const Shape& shape);

// The shape that both broadcast to.
Shape broadcast_shapes(const Shape& a, const Shape& b);

// The index of the element at a row-major position.
Dims index_at(int64_t position, const Shape& shape);

// An axis in [0, rank), counting a negative one from the end.
int resolve_axis(int64_t axis, int rank);

// A bit per axis. Refuses a repeated axis.
uint32_t resolve_axes(const Dims& axes, int rank);

// A position in [0, extent), counting a negative one from the end. `axis` is for the message.
int64_t resolve_index(int64_t index, int64_t extent, int axis);

}  // namespace tensorlane
