#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "core/dims.h"
#include "core/dtype.h"

namespace tensorlane {

// real = (stored - zero point) * scale, with one pair for the whole tensor or one for each position on
// `axis`.
struct Quantization {
  // Keeps pairs that are too many to copy for an op that picks a few of them.
  struct Lender {
    virtual void append_to(Quantization& to, size_t position) = 0;

   protected:
    ~Lender() = default;
  };

  std::vector<float> scales;
  std::vector<int64_t> zero_points;  // As many as scales.
  std::optional<int> axis;
  Lender* lender = nullptr;  // If there is one, the lists are empty. Only views and take() accept that.

  bool operator==(const Quantization&) const = default;

  // Adds the pair at `position` to the lists of another.
  void append_to(Quantization& to, size_t position) const;

  // Refuses parameters that do not suit a tensor of this dtype and shape.
  void require_suits(DType dtype, const Shape& shape) const;
};

// Checked parameters: one pair, or with `axis`, which may be negative, one for each position on it.
std::shared_ptr<const Quantization> make_quantization(DType dtype, const Shape& shape,
                                                      std::span<const double> scales,
                                                      std::span<const int64_t> zero_points,
                                                      std::optional<int64_t> axis = std::nullopt);

// Whether both are null, or both hold the same parameters.
bool same_quantization(const std::shared_ptr<const Quantization>& a,
                       const std::shared_ptr<const Quantization>& b);

}  // namespace tensorlane
