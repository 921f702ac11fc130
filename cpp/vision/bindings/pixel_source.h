#pragma once

#include <optional>
#include <vector>

#include "bindings/value.h"
#include "vision/loading.h"

namespace tensorlane::bindings {

// An image argument. Arrays that are not on the heap stay in JavaScript, which copies in the parts that are
// asked for: see js/src/vision/source.ts.
class PixelSource final : private vision::Loader {
 public:
  explicit PixelSource(const Value& source) : source_(read(source)) {
    if (!lent_.empty()) source_.loader = this;
  }
  PixelSource(const PixelSource&) = delete;
  PixelSource& operator=(const PixelSource&) = delete;

  const vision::Source& get() const { return source_; }

 private:
  struct Lent {
    int index;
    Tensor room;
  };

  vision::Source read(const Value& source);
  vision::YuvPlane read_plane(const Value& plane);
  Tensor read_bytes(const Value& holder);
  void load(std::byte* to, const std::byte* first, size_t bytes) override;

  std::vector<Lent> lent_;
  vision::Source source_;
};

}  // namespace tensorlane::bindings
