// Down the columns from a ring of the source's rows, then along one row that has the border written around
// it. Bytes have OpenCV's fixed-point weights, and so its results.

#include <cmath>
#include <vector>

#include "core/error.h"
#include "ops/copy.h"
#include "vision/filter_rows.h"
#include "vision/filters.h"
#include "vision/kernels/smooth.h"

namespace tensorlane::vision {
namespace {

constexpr double kByteUnit = 256;

// From the outermost to the centre. Without a sigma, OpenCV has a table for short ones, in 256ths.
std::vector<double> half_bell(int radius, std::optional<double> sigma) {
  static constexpr uint16_t kShort[][5] = {
      {256}, {64, 128}, {16, 64, 96}, {8, 28, 56, 72}, {4, 13, 30, 51, 60}};
  const bool is_listed = !sigma && radius < std::ssize(kShort);
  const double deviation = sigma.value_or(0.3 * (radius - 1) + 0.8);
  std::vector<double> weights(radius + 1);
  double total = 0;
  for (int i = 0; i <= radius; ++i) {
    const double distance = (radius - i) / deviation;
    weights[i] = is_listed ? kShort[radius][i] : std::exp(-0.5 * distance * distance);
    total += weights[i] * (i < radius ? 2 : 1);
  }
  for (double& weight : weights) weight /= total;
  return weights;
}

// Whole 256ths, each making up for the rounding of the one before, and the centre for all.
void round_for_bytes(std::vector<double>& weights) {
  double error = 0;
  weights.back() = kByteUnit;
  for (size_t i = 0; i + 1 < weights.size(); ++i) {
    error += weights[i] * kByteUnit;
    weights[i] = std::nearbyint(error);
    error -= weights[i];
    weights.back() -= 2 * weights[i];
  }
}

// The taps of one axis, without the zeros at its ends.
struct Bell {
  Bell(int64_t size, std::optional<double> sigma, DType computed) {
    std::vector<double> half = half_bell(static_cast<int>(size / 2), sigma);
    if (computed == DType::UInt8) round_for_bytes(half);
    size_t zeros = 0;
    while (half[zeros] == 0 && zeros + 1 < half.size()) ++zeros;
    radius = static_cast<int>(half.size() - zeros - 1);
    const Tensor all = Tensor::empty(DType::Float64, {2 * radius + 2});
    auto* values = all.data<double>();
    for (int i = 0; i <= radius; ++i) values[i] = values[2 * radius - i] = half[zeros + i];
    values[2 * radius + 1] = 0;
    weights = astype(all, computed == DType::UInt8 ? DType::UInt16 : computed).storage();
  }

  int size() const { return 2 * radius + 1; }

  int radius = 0;
  Storage weights;  // All of them, and a zero.
};

class GaussianBlur {
 public:
  GaussianBlur(const FilterRows& rows, Size2d size, std::optional<double> sigma, Border border)
      : rows_(rows),
        across_(size.width, sigma, rows.computed()),
        down_(size.height, sigma, rows.computed()),
        border_(border),
        slots_(std::min(down_.size(), rows.height())),
        count_(rows.padded()),
        row_bytes_(count_ * width_of(rows.computed())),
        sum_width_(std::max(width_of(rows.computed()), 2)),
        sums_bytes_((rows.padded(across_.size()) + 2 * kernels::kFilterBlock) * sum_width_) {}

  void run() const {
    const int taps = std::max(across_.size(), down_.size());
    const int64_t scratch_bytes = (slots_ + 2) * static_cast<int64_t>(row_bytes_) +
                                  3 * static_cast<int64_t>(sums_bytes_) + int64_t{16} * taps;
    rows_.for_each_band(down_.size(), 4 * taps, scratch_bytes, [&](const Band& band) { blur(band); });
  }

 private:
  void blur(const Band& band) const {
    std::byte* zeros = band.scratch;
    std::byte* result = zeros + row_bytes_;
    std::byte* ring = result + row_bytes_;
    std::byte* sums = ring + slots_ * row_bytes_;
    std::byte* spare = sums + sums_bytes_;
    auto* window = reinterpret_cast<const std::byte**>(spare + 2 * sums_bytes_);
    const auto slot_of = [&](int y) { return ring + y % slots_ * row_bytes_; };
    const size_t pixel_bytes = rows_.channels() * sum_width_;
    std::byte* middle = sums + across_.radius * pixel_bytes;

    // A mirrored row is never further from the centre than the one that it stands for.
    int unread = std::max(band.top - down_.radius, 0);
    for (int y = band.top; y < band.bottom; ++y) {
      for (; unread <= y + down_.radius && unread < rows_.height(); ++unread)
        rows_.read(slot_of(unread), band, unread);
      for (int tap = 0; tap < down_.size(); ++tap) {
        const int wanted = y - down_.radius + tap;
        const int row = kernels::pixel_for(wanted, rows_.height(), border_);
        window[tap] = row != wanted && border_ == Border::Constant ? zeros : slot_of(row);
      }
      weigh(middle, window, down_);
      kernels::write_border(middle, pixel_bytes, {rows_.width(), across_.radius, across_.radius, border_});
      if (rows_.computed() == DType::UInt8) {
        kernels::weigh_along_row(
            result, reinterpret_cast<uint16_t*>(sums), count_,
            {across_.weights.as<uint16_t>(), across_.radius + size_t{1}, rows_.channels()}, spare);
      } else {
        for (int tap = 0; tap < across_.size(); ++tap) window[tap] = sums + tap * pixel_bytes;
        weigh(result, window, across_);
      }
      rows_.write(band, y, result);
    }
  }

  void weigh(std::byte* to, const std::byte* const* window, const Bell& bell) const {
    const auto with = [&]<class T>(void (*kernel)(T*, size_t, const kernels::SymmetricTaps<T>&)) {
      kernel(reinterpret_cast<T*>(to), count_, {window, bell.weights.as<T>(), bell.radius});
    };
    if (rows_.computed() == DType::UInt8) return with(kernels::weigh_byte_rows);
    rows_.computed() == DType::Float32 ? with(kernels::weigh_rows<float>) : with(kernels::weigh_rows<double>);
  }

  const FilterRows& rows_;
  Bell across_;
  Bell down_;
  Border border_;
  int slots_;
  size_t count_;
  size_t row_bytes_;
  size_t sum_width_;
  size_t sums_bytes_;
};

// OpenCV's rule: three deviations to each side for bytes, and otherwise four.
Size2d size_for(double sigma, DType dtype) {
  const double side = std::nearbyint(sigma * (dtype == DType::UInt8 ? 6 : 8) + 1);
  if (side > kMostBlurSide)
    fail(ErrorCode::Limit, "sigma {} needs a size of {}, past the limit of {}", sigma, side, kMostBlurSide);
  return {static_cast<int64_t>(side) | 1, static_cast<int64_t>(side) | 1};
}

}  // namespace

Tensor gaussian_blur(const Tensor& t, std::optional<double> sigma, std::optional<Size2d> size, Border border,
                     std::optional<ImageLayout> layout) {
  const DType real = blurring_dtype(t);
  if (sigma && !(*sigma >= 0 && std::isfinite(*sigma)))
    fail(ErrorCode::InvalidArgument, "sigma must be finite and not negative, got {}", *sigma);
  // In OpenCV, that is how to leave it out.
  if (sigma == 0) sigma.reset();
  if (!sigma && !size) fail(ErrorCode::InvalidArgument, "give a positive sigma, a size, or both");
  const Size2d window = size ? *size : size_for(*sigma, t.dtype());
  require_window(window, kMostBlurSide);
  if (window.width % 2 == 0 || window.height % 2 == 0) {
    fail(ErrorCode::InvalidArgument, "size must be odd, so that it has a centre, got {} x {}", window.width,
         window.height);
  }
  const FilterRows rows(t, layout, t.dtype() == DType::UInt8 ? DType::UInt8 : real);
  if (t.size() > 0) GaussianBlur(rows, window, sigma, border).run();
  return rows.result();
}

}  // namespace tensorlane::vision
