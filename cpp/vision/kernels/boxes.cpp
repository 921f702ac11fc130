#include "vision/kernels/boxes.h"

#include "kernels/simd/simd.h"
#include "kernels/threads/parallel.h"

namespace tensorlane::kernels {
namespace {

using simd::splat;

// As many boxes as a vector has lanes, with a vector for each field.
template <class T>
struct BoxLanes {
  using V = simd::Vec<T>;
  using Mask = simd::Mask<V>;
  static constexpr size_t kCount = simd::kLanes<V>;

  V left, top, right, bottom, area;
  Mask label;

  TL_INLINE static BoxLanes repeat(const T* box, int32_t label = 0) {
    const T area = (box[2] - box[0]) * (box[3] - box[1]);
    return {splat<V>(box[0]), splat<V>(box[1]), splat<V>(box[2]),
            splat<V>(box[3]), splat<V>(area),   splat<Mask>(label)};
  }

  // Appends the box that `repeated` holds as number `index`. It fills the lanes after its own too, so that
  // every lane holds a real box and a search needs no tail.
  TL_INLINE static void append(BoxLanes* list, size_t index, const BoxLanes& repeated) {
    BoxLanes& group = list[index / kCount];
    for (size_t lane = index % kCount; lane < kCount; ++lane) {
      group.left[lane] = repeated.left[0];
      group.top[lane] = repeated.top[0];
      group.right[lane] = repeated.right[0];
      group.bottom[lane] = repeated.bottom[0];
      group.area[lane] = repeated.area[0];
      group.label[lane] = repeated.label[0];
    }
  }

  // A NaN coordinate may get lost in min and max, but reaches the result through the area.
  TL_INLINE V iou(const BoxLanes& other) const {
    const V width = simd::max(V{}, simd::min(right, other.right) - simd::max(left, other.left));
    const V height = simd::max(V{}, simd::min(bottom, other.bottom) - simd::max(top, other.top));
    const V shared = width * height;
    return shared / (area + other.area - shared);
  }
};

// The largest T that is not above `value`: a T is above the one exactly when it is above the other.
template <class T>
T round_down(double value) {
  const T nearest = static_cast<T>(value);
  return nearest > value ? std::nextafter(nearest, T{-1}) : nearest;
}

}  // namespace

template <class T>
void BoxKernels<T>::convert(T* out, Boxes<T> boxes, BoxFormat from, BoxFormat to) {
  using Point = simd::Vec<T, 2>;
  constexpr T kHalf = 0.5;
  for (size_t i = 0; i < 4 * boxes.count; i += 4) {
    const auto first = simd::load<Point>(boxes.coordinates + i);
    const auto second = simd::load<Point>(boxes.coordinates + i + 2);
    const Point low = from == BoxFormat::Cxcywh ? first - kHalf * second : first;
    const Point high =
        from == BoxFormat::Xyxy ? second : first + (from == BoxFormat::Cxcywh ? kHalf * second : second);
    simd::store(out + i, to == BoxFormat::Cxcywh ? (low + high) * kHalf : low);
    simd::store(out + i + 2, to == BoxFormat::Xyxy ? high : high - low);
  }
}

template <class T>
void BoxKernels<T>::iou(T* out, Boxes<T> a, Boxes<T> b, std::byte* scratch) {
  using Lanes = BoxLanes<T>;
  auto* columns = reinterpret_cast<Lanes*>(scratch);
  for (size_t j = 0; j < b.count; ++j) Lanes::append(columns, j, Lanes::repeat(b.coordinates + 4 * j));

  const size_t groups = b.count / Lanes::kCount;
  const size_t rest = b.count % Lanes::kCount;
  const int64_t grain = grain_for(16 * static_cast<int64_t>(groups + 1));
  parallel_for(static_cast<int64_t>(a.count), grain, [=](int64_t begin, int64_t end, int /*thread*/) {
    for (auto i = static_cast<size_t>(begin); i < static_cast<size_t>(end); ++i) {
      const Lanes box = Lanes::repeat(a.coordinates + 4 * i);
      T* row = out + i * b.count;
      for (size_t g = 0; g < groups; ++g, row += Lanes::kCount) simd::store(row, box.iou(columns[g]));
      for (size_t lane = 0; lane < rest; ++lane) row[lane] = box.iou(columns[groups])[lane];
    }
  });
}

// Each candidate meets only the boxes kept so far, and leaves at the first that covers it. So the work is
// candidates x kept at most, and a limit ends it early.
template <class T>
size_t BoxKernels<T>::suppress(int32_t* kept, Boxes<T> boxes, const Suppression& rule, std::byte* scratch) {
  using Lanes = BoxLanes<T>;
  auto* winners = reinterpret_cast<Lanes*>(scratch);
  const auto threshold = splat<typename Lanes::V>(round_down<T>(rule.iou_threshold));
  size_t count = 0;
  for (size_t i = 0; i < rule.candidates && count < rule.limit; ++i) {
    const auto row = static_cast<size_t>(rule.order[i]);
    const Lanes box = Lanes::repeat(boxes.coordinates + 4 * row, rule.classes ? rule.classes[row] : 0);
    const auto covers = [&](const Lanes& group) {
      const auto is_rival = group.label == box.label;
      return simd::any(is_rival) && simd::any(is_rival & (group.iou(box) > threshold));
    };
    if (std::any_of(winners, winners + (count + Lanes::kCount - 1) / Lanes::kCount, covers)) continue;
    Lanes::append(winners, count, box);
    kept[count++] = rule.order[i];
  }
  return count;
}

template struct BoxKernels<float>;
template struct BoxKernels<double>;

}  // namespace tensorlane::kernels
