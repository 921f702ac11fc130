// Every dtype and direction is sorted as ascending signed integers, its keys. A position is sorted along with
// its key by riding in the low half of a 64-bit item, which also breaks ties in favour of the first.

#include "kernels/sort/sort.h"

#include "kernels/rearrange/copy.h"
#include "kernels/simd/constant.h"
#include "kernels/simd/simd.h"
#include "kernels/sort/radix_sort.h"

namespace tensorlane::kernels {
namespace {

using namespace simd;

// Turns the bits of elements into keys of the same width, and back.
template <class Key>
class KeyCodec {
 public:
  explicit KeyCodec(const SortRows& rows)
      : is_float_(is_float(rows.dtype)),
        flip_((rows.descending ? -1 : 0) ^ (is_unsigned(rows.dtype) ? kSign : 0)) {}

  // A float's key is its magnitude, negated if it is negative, so both zeros get the key 0. Returns whether
  // there was a -0.
  [[gnu::noinline]] bool encode(Key* keys, const Key* bits, size_t count) const {
    const V sign = constant<V, kSign>;
    const V infinity = constant<V, kInfinity>;
    const V nan = constant<V, kNaN>;
    V negative_zeros{};
    transform(keys, bits, count, [&](V v, V flip) {
      negative_zeros |= as<V>(v == sign);
      const V magnitude = v & ~sign;
      return select(magnitude > infinity, nan, negate_if(as<V>((v ^ flip) < 0), magnitude));
    });
    return any(negative_zeros);
  }

  // Zeros all come back positive, and NaNs as the same NaN.
  [[gnu::noinline]] void decode(Key* keys, size_t count) const {
    const V sign = constant<V, kSign>;
    const V nan = constant<V, kNaN>;
    transform(keys, keys, count, [&](V key, V flip) {
      const V has_no_sign = as<V>((key == 0) | (key == nan));
      return negate_if(as<V>(key < 0), key) | ((key ^ flip) & sign & ~has_no_sign);
    });
  }

  // The zeros of sorted rows are those of the unsorted rows, in the same order.
  static void restore_zeros(Key* sorted, const Key* bits, size_t count) {
#pragma GCC unroll 1
    for (size_t i = 0; i < count; ++i) {
      if ((bits[i] & ~kSign) != 0) continue;
      while (*sorted != 0) ++sorted;
      *sorted++ = bits[i];
    }
  }

 private:
  using V = Vec<Key>;
  using Limits = std::numeric_limits<std::conditional_t<sizeof(Key) == 4, float, double>>;
  static constexpr Key kSign = std::numeric_limits<Key>::min();
  static constexpr Key kInfinity = std::bit_cast<Key>(Limits::infinity());
  static constexpr Key kNaN = std::bit_cast<Key>(Limits::quiet_NaN());

  TL_INLINE static V negate_if(V mask, V v) { return (v ^ mask) - mask; }

  template <class FloatRule>
  TL_INLINE void transform(Key* to, const Key* from, size_t count, FloatRule float_rule) const {
    const auto rule = [&, flip = splat<V>(flip_), floats = is_float_](V v) {
      return floats ? float_rule(v, flip) : v ^ flip;
    };
    size_t i = 0;
#pragma GCC unroll 2
    for (; i + kLanes<V> <= count; i += kLanes<V>) store(to + i, rule(load<V>(from + i)));
#pragma GCC unroll 1
    for (; i < count; ++i) to[i] = rule(splat<V>(from[i]))[0];
  }

  bool is_float_;
  Key flip_;
};

constexpr int64_t kCounterBytes = kRadixCounters * sizeof(uint32_t);

constexpr int64_t padded(int64_t bytes) { return (bytes + 15) / 16 * 16; }

template <class T>
T* take_scratch(std::byte*& scratch, size_t count) {
  return reinterpret_cast<T*>(std::exchange(scratch, scratch + padded(int64_t{sizeof(T)} * count)));
}

// Short rows are ranked side by side, one in each lane. Each key in turn is inserted among the least so far,
// without a branch. The cost grows with length times `wanted`.
constexpr size_t kLongestShortRow = 64;
constexpr size_t kMostShortPlaces = 32;

// Whether that beats ranking a row by itself, which gets quicker once a row is long enough for a Selection.
template <class Key>
bool is_short(size_t length, size_t wanted) {
  const size_t most_work = (length <= kMostShortPlaces ? 700 : 180) / (sizeof(Key) == 4 ? 1 : 4);
  return length <= kLongestShortRow && length * (wanted + 2) <= most_work;
}

// `keys` holds a row for each lane. Puts the positions of their least keys, in order, at every `pitch`-th of
// `places`, and may write one more.
template <class Key, class V = Vec<Key>>
TL_INLINE void rank_side_by_side(V* places, size_t pitch, const Key* keys, size_t length, size_t wanted) {
  const auto column = [keys](size_t k, size_t apart) {
    V key{};
    for (size_t lane = 0; lane < kLanes<V>; ++lane) key[lane] = keys[lane * apart + k];
    return key;
  };
  // One comparison is all that a pair takes, and the loops below would cost more than that.
  if (length == 2) {
    const V swaps = as<V>(column(1, 2) < column(0, 2));
    places[0] = -swaps;
    places[pitch] = swaps + 1;
    return;
  }
  V least[kMostShortPlaces + 1];
  V position{};
#pragma GCC unroll 1
  for (size_t k = 0; k < length; ++k, position += 1) {
    const V key = column(k, length);
    V moved = key;
    V moved_place = position;
    const size_t filled = std::min(k, wanted);
#pragma GCC unroll 1
    for (size_t i = 0; i < filled; ++i) {
      const auto yields = key < least[i];
      moved = select(yields, std::exchange(least[i], select(yields, moved, least[i])), moved);
      V& place = places[i * pitch];
      moved_place = select(yields, std::exchange(place, select(yields, moved_place, place)), moved_place);
    }
    least[filled] = moved;
    places[filled * pitch] = moved_place;
  }
}

// As rank_rows(), but `positions` may be null too. Returns the first row that is left, for want of a whole
// vector.
template <class Key>
[[gnu::noinline]] size_t rank_short_rows(const SortRows& rows, size_t begin, size_t end, size_t wanted,
                                         int32_t* positions, Key* chosen) {
  using V = Vec<Key>;
  constexpr size_t kRows = kLanes<V>;
  const KeyCodec<Key> codec(rows);
  const size_t length = rows.length;
  constexpr size_t kBlock = 2048;
  std::array<Key, kBlock> keys;
  std::array<V, 2 * kBlock / kRows> places;
  while (end - begin >= kRows) {
    const size_t vectors = std::min(kBlock / length, end - begin) / kRows;
    const size_t count = vectors * kRows;
    const Key* bits = reinterpret_cast<const Key*>(rows.values) + begin * length;
    codec.encode(keys.data(), bits, count * length);
#pragma GCC unroll 1
    for (size_t v = 0; v < vectors; ++v)
      rank_side_by_side(&places[v], vectors, &keys[v * kRows * length], length, wanted);
    const Plane found{reinterpret_cast<std::byte*>(places.data()), sizeof(Key),
                      static_cast<ptrdiff_t>(count * sizeof(Key))};
    if (positions != nullptr) {
      copy_plane(
          {reinterpret_cast<std::byte*>(positions + begin * wanted), static_cast<ptrdiff_t>(4 * wanted), 4},
          found, count, wanted, 4);
    }
#pragma GCC unroll 1
    for (size_t i = 0; i < wanted && chosen != nullptr; ++i) {
#pragma GCC unroll 1
      for (size_t row = 0; row < count; ++row)
        chosen[(begin + row) * wanted + i] = bits[row * length + load<uint32_t>(found.at(row, i))];
    }
    begin += count;
  }
  return begin;
}

template <class Key>
void sort_rows_of(const SortRows& rows, size_t begin, size_t end, std::byte* sorted, std::byte* scratch) {
  const KeyCodec<Key> codec(rows);
  const size_t length = rows.length;
  // Without positions to carry, longer rows are sorted as fast one at a time.
  if (length <= 2 * kLanes<Vec<Key>>)
    begin = rank_short_rows(rows, begin, end, length, nullptr, reinterpret_cast<Key*>(sorted));
  auto* counters = take_scratch<uint32_t>(scratch, kRadixCounters);
  auto* spare = take_scratch<Key>(scratch, length);
  // Short rows are coded many at a time.
  const size_t rows_at_once = 1024 / length + 1;
  for (size_t row = begin; row < end; row += rows_at_once) {
    const size_t count = std::min(rows_at_once, end - row) * length;
    const Key* bits = reinterpret_cast<const Key*>(rows.values) + row * length;
    Key* keys = reinterpret_cast<Key*>(sorted) + row * length;
    const bool has_negative_zero = codec.encode(keys, bits, count);
    for (size_t first = 0; first < count; first += length) radix_sort(keys + first, spare, length, counters);
    codec.decode(keys, count);
    if (has_negative_zero) codec.restore_zeros(keys, bits, count);
  }
}

// Selection deals a row out into groups and finds the least key of each. The `wanted`-th least of those is a
// bound that at least `wanted` keys meet, and that is beaten only within `wanted` - 1 groups. On most rows,
// sorted ones too, that leaves few more contenders than places.
struct Selection {
  Selection(size_t length, size_t wanted) : most_contenders(length) {
    constexpr size_t kLargestGroup = 512;
    if (wanted > length / 4 || length <= 32) return;
    groups = (std::max(2 * wanted, length / kLargestGroup) + 15) / 16 * 16;
    most_contenders = (wanted - 1) * (length / groups + 1) + wanted;
  }

  size_t groups = 0;  // None if every element contends.
  size_t most_contenders;
};

constexpr int kPositionBits = 32;

int64_t make_item(int32_t key, size_t position) {
  return int64_t{key} << kPositionBits | static_cast<int64_t>(position);
}
uint32_t position_of(int64_t item) { return static_cast<uint32_t>(item); }

template <class Key>
class Ranker {
 public:
  Ranker(size_t length, size_t wanted, std::byte* scratch)
      : length_(length),
        wanted_(wanted),
        selection_(length, wanted),
        counters_(take_scratch<uint32_t>(scratch, kRadixCounters)),
        keys_(take_scratch<Key>(scratch, length)),
        minima_(take_scratch<Key>(scratch, 2 * selection_.groups)),
        items_(take_scratch<int64_t>(scratch, selection_.most_contenders)),
        spare_(take_scratch<int64_t>(scratch, selection_.most_contenders)) {}

  // Returns items, of which the first `wanted` hold the positions of the row's least keys in order.
  const int64_t* rank(const KeyCodec<Key>& codec, const Key* bits) const {
    size_t count = length_;
    if (selection_.groups > 0) {
      count = collect_contenders(encode_and_bound(codec, bits));
    } else {
      codec.encode(keys_, bits, length_);
#pragma GCC unroll 1
      for (size_t i = 0; i < length_; ++i) items_[i] = item_at(i);
    }
    radix_sort(items_, spare_, count, counters_, kPositionBits);
    if constexpr (sizeof(Key) == 8) order_by_low_halves(count);
    return items_;
  }

 private:
  using V = Vec<Key>;

  int64_t item_at(size_t position) const {
    return make_item(static_cast<int32_t>(keys_[position] >> (8 * sizeof(Key) - 32)), position);
  }

  // A stretch of keys is looked at as soon as it is made, while it is still in the first-level cache.
  Key encode_and_bound(const KeyCodec<Key>& codec, const Key* bits) const {
    const size_t groups = selection_.groups;
    const size_t stretch = (2048 / groups + 1) * groups;
    Key* minima = minima_;
    Key* keys = keys_;
    std::fill_n(minima, groups, std::numeric_limits<Key>::max());
    const size_t in_vectors = length_ / kLanes<V> * kLanes<V>;
    for (size_t first = 0; first < length_; first += stretch) {
      codec.encode(keys + first, bits + first, std::min(stretch, length_ - first));
      const size_t end = std::min(first + stretch, in_vectors);
#pragma GCC unroll 1
      for (size_t group = 0; group < groups; group += kLanes<V>) {
        V least = load<V>(minima + group);
#pragma GCC unroll 1
        for (size_t i = first + group; i < end; i += groups) least = min(least, load<V>(keys + i));
        store(minima + group, least);
      }
    }
#pragma GCC unroll 1
    for (size_t i = in_vectors; i < length_; ++i) minima[i % groups] = std::min(minima[i % groups], keys[i]);
    radix_sort(minima, minima + groups, groups, counters_);
    return minima[wanted_ - 1];
  }

  // All keys below the bound, and the first `wanted` that equal it.
  size_t collect_contenders(Key bound) const {
    constexpr size_t kBlock = 4 * kLanes<V>;
    const Key* keys = keys_;
    size_t count = 0;
    size_t ties_left = wanted_;
    for (size_t first = 0; first < length_; first += kBlock) {
      // At the least key there is, some blocks are looked into in vain.
      const V most = splat<V>(ties_left > 0 || bound == std::numeric_limits<Key>::min() ? bound : bound - 1);
      const auto part = [&](size_t v) { return load<V>(keys + first + v * kLanes<V>); };
#pragma GCC unroll 1
      while (first + kBlock <= length_ && !any(min(min(part(0), part(1)), min(part(2), part(3))) <= most))
        first += kBlock;
#pragma GCC unroll 1
      for (size_t i = first; i < std::min(first + kBlock, length_); ++i) {
        if (keys[i] > bound || (keys[i] == bound && ties_left == 0)) continue;
        ties_left -= keys[i] == bound ? 1 : 0;
        items_[count++] = item_at(i);
      }
    }
    return count;
  }

  // An item holds only the high half of a 64-bit key, so runs that tie on it are sorted again.
  TL_SMALL void order_by_low_halves(size_t count) const {
    for (size_t begin = 0, end = 1; begin < wanted_; begin = end++) {
      while (end < count && items_[end] >> kPositionBits == items_[begin] >> kPositionBits) ++end;
      if (end - begin == 1) continue;
#pragma GCC unroll 1
      for (size_t i = begin; i < end; ++i) {
        const uint32_t position = position_of(items_[i]);
        items_[i] = make_item(static_cast<int32_t>(keys_[position]) ^ INT32_MIN, position);
      }
      radix_sort(items_ + begin, spare_, end - begin, counters_, kPositionBits);
    }
  }

  size_t length_;
  size_t wanted_;
  Selection selection_;
  uint32_t* counters_;
  Key* keys_;
  Key* minima_;
  int64_t* items_;
  int64_t* spare_;
};

template <class Key>
void rank_rows_of(const SortRows& rows, size_t begin, size_t end, size_t wanted, int32_t* positions,
                  std::byte* chosen, std::byte* scratch) {
  if (is_short<Key>(rows.length, wanted))
    begin = rank_short_rows(rows, begin, end, wanted, positions, reinterpret_cast<Key*>(chosen));
  const KeyCodec<Key> codec(rows);
  const Ranker<Key> ranker(rows.length, wanted, scratch);
  for (size_t row = begin; row < end; ++row) {
    const Key* bits = reinterpret_cast<const Key*>(rows.values) + row * rows.length;
    const int64_t* items = ranker.rank(codec, bits);
#pragma GCC unroll 1
    for (size_t i = 0; i < wanted; ++i) {
      const uint32_t position = position_of(items[i]);
      positions[row * wanted + i] = static_cast<int32_t>(position);
      if (chosen != nullptr) reinterpret_cast<Key*>(chosen)[row * wanted + i] = bits[position];
    }
  }
}

}  // namespace

int64_t sort_scratch_bytes(const SortRows& rows) {
  return kCounterBytes + padded(bytes_for(rows.dtype, static_cast<int64_t>(rows.length)));
}

TL_SMALL int64_t rank_scratch_bytes(const SortRows& rows, size_t wanted) {
  const Selection selection(rows.length, wanted);
  return sort_scratch_bytes(rows) + 2 * bytes_for(rows.dtype, static_cast<int64_t>(selection.groups)) +
         2 * padded(8 * static_cast<int64_t>(selection.most_contenders));
}

void sort_rows(const SortRows& rows, size_t begin, size_t end, std::byte* sorted, std::byte* scratch) {
  const auto sort = bits_of(rows.dtype) == 32 ? sort_rows_of<int32_t> : sort_rows_of<int64_t>;
  sort(rows, begin, end, sorted, scratch);
}

void rank_rows(const SortRows& rows, size_t begin, size_t end, size_t wanted, int32_t* positions,
               std::byte* chosen, std::byte* scratch) {
  const auto rank = bits_of(rows.dtype) == 32 ? rank_rows_of<int32_t> : rank_rows_of<int64_t>;
  rank(rows, begin, end, wanted, positions, chosen, scratch);
}

}  // namespace tensorlane::kernels
