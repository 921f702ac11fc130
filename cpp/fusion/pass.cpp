// Plans a pass over the links of a chain: which of them run, the shape of a tile, and where in scratch each
// one leaves its part of the tile.

#include "fusion/pass.h"

#include <cstdlib>

#include "fusion/kernels/tiles.h"
#include "kernels/threads/parallel.h"
#include "ops/copy.h"
#include "ops/elementwise_step.h"

namespace tensorlane {
namespace {

// Starting a kernel on a tile costs as much as a cheap op on a thousand elements.
constexpr int64_t kTileArea = 4096;
// Enough elements to use a transposed operand's cache lines whole.
constexpr int64_t kLeastRun = 16;
// These spare bytes keep the places in scratch from sharing cache sets.
constexpr int64_t kPlaceGap = 576;

// The axis of `out` along which the elements of `t` lie closest together, if it has more than one element.
std::optional<int> closest_axis(const Tensor& t, const Tensor& out) {
  std::optional<int> closest;
  for (int axis = 0; axis < t.rank(); ++axis) {
    const int64_t stride = std::abs(t.strides()[axis]);
    if (t.shape()[axis] > 1 && stride > 0 && (!closest || stride < std::abs(t.strides()[*closest])))
      closest = axis;
  }
  return closest ? std::optional(*closest + out.rank() - t.rank()) : std::nullopt;
}

// The axes of `out`, from the one along which its elements lie closest together.
Dims axes_outwards(const Tensor& out) {
  Dims axes;
  for (int axis = 0; axis < out.rank(); ++axis) {
    int place = 0;
    while (place < axes.rank() &&
           std::abs(out.strides()[static_cast<int>(axes[place])]) < std::abs(out.strides()[axis]))
      ++place;
    axes.insert(place, axis);
  }
  return axes;
}

class Pass {
 public:
  // Computes the links that are `wanted`, and those that they need.
  Pass(std::span<const Link> links, const Tensor& out, std::vector<uint8_t> wanted)
      : links_(links), out_(out), axes_(axes_outwards(out)), runs_(std::move(wanted)), uses_(links.size()) {
    for (size_t i = links.size(); i-- > 0;) {
      if (runs_[i] == 0) continue;
      for (const Link::Input& input : links[i].inputs) {
        if (input.maker == kNoLink) continue;
        runs_[input.maker] = 1;
        if (uses_[input.maker].last_reader == 0) uses_[input.maker].last_reader = i;
      }
    }
  }

  bool runs(size_t link) const { return runs_[link] != 0; }

  void run() {
    choose_tile();
    const int64_t place_bytes = checked_count(tile_) * widest() + kPlaceGap;
    const int64_t per_thread = assign_places() * place_bytes;
    const Storage scratch = Storage::allocate(per_thread * kernels::thread_count());
    std::vector<kernels::TileStep> steps;
    for (size_t i = 0; i < links_.size(); ++i) {
      if (runs(i)) describe(steps.emplace_back(), i, scratch.data(), place_bytes);
    }
    kernels::run_tiles({out_.shape(), tile_, static_cast<size_t>(per_thread)}, steps);
    for (size_t i = 0; i < links_.size(); ++i) {
      const std::optional<Op> relation = links_[i].refuses;
      if (relation && uses_[i].is_found) ElementwiseStep::refuse_undefined(*relation);
    }
  }

 private:
  struct Use {
    size_t last_reader = 0;
    int place = 0;
    Dims strides;  // Of its result there.
    std::atomic<bool> is_found = false;
  };

  // Every input gets a short run along its own closest axis. The rest of the area goes to those of `out`.
  void choose_tile() {
    tile_ = Dims::filled(out_.rank(), 1);
    const auto lengthen = [&](int axis, int64_t most) {
      const int64_t room = kTileArea / (checked_count(tile_) / tile_[axis]);
      tile_[axis] = std::max(tile_[axis], std::min({out_.shape()[axis], most, room}));
    };
    if (const std::optional<int> axis = closest_axis(out_, out_)) lengthen(*axis, kLeastRun);
    for (size_t i = 0; i < links_.size(); ++i) {
      for (const Link::Input& input : links_[i].inputs) {
        if (!runs(i) || input.tensor.size() <= kTileArea) continue;
        if (const std::optional<int> axis = closest_axis(input.tensor, out_)) lengthen(*axis, kLeastRun);
      }
    }
    for (const int64_t axis : axes_) lengthen(static_cast<int>(axis), kTileArea);
  }

  int widest() const {
    int width = 1;
    for (const Link& link : links_) width = std::max(width, width_of(link.result.dtype()));
    return width;
  }

  // An input that the link is the last to read, and whose elements coincide with those of its result.
  const Use* overwritable_input(size_t i) const {
    const Tensor& result = links_[i].result;
    for (const Link::Input& input : links_[i].inputs) {
      const bool coincides =
          input.tensor.shape() == result.shape() && bits_of(input.tensor.dtype()) == bits_of(result.dtype());
      if (input.maker != kNoLink && uses_[input.maker].last_reader == i && coincides && !links_[i].refuses)
        return &uses_[input.maker];
    }
    return nullptr;
  }

  // A place is used again as soon as it can be, to stay in the first-level cache. Returns how many there are.
  int64_t assign_places() {
    std::vector<size_t> taken_until;
    for (size_t i = 0; i + 1 < links_.size(); ++i) {
      if (!runs(i)) continue;
      auto place = std::ranges::find_if(taken_until, [&](size_t reader) { return reader < i; });
      if (const Use* input = overwritable_input(i)) place = taken_until.begin() + input->place;
      uses_[i].place = static_cast<int>(place - taken_until.begin());
      (place == taken_until.end() ? taken_until.emplace_back() : *place) = uses_[i].last_reader;
    }
    return std::ssize(taken_until);
  }

  void describe(kernels::TileStep& step, size_t i, std::byte* scratch, int64_t place_bytes) {
    const Link& link = links_[i];
    const auto move_to_scratch = [&](size_t k, size_t maker) {
      kernels::Strided& memory = step.operands[k].memory;
      memory.data = scratch + uses_[maker].place * place_bytes;
      memory.strides = uses_[maker].strides.end() - memory.rank;
      step.is_scratch[k] = true;
    };
    step.task = link.task;
    step.shape = link.result.shape();
    while (step.shape.rank() < out_.rank()) step.shape.insert(0, 1);
    step.operand_count = link.inputs.size() + 1;
    step.found = link.refuses ? &uses_[i].is_found : nullptr;

    const bool is_last = i + 1 == links_.size();
    describe_output(step.operands[0], is_last ? out_ : link.result, link.kernel_result);
    if (!is_last) {
      uses_[i].strides = dense_strides(step.shape);
      move_to_scratch(0, i);
    }
    for (size_t k = 1; k < step.operand_count; ++k) {
      const auto& [tensor, as, kernel_dtype, maker] = link.inputs[k - 1];
      describe_input(step.operands[k], {&tensor, as, kernel_dtype});
      if (maker != kNoLink) move_to_scratch(k, maker);
    }
  }

  // For a tile of a result of this shape, with its axes in the order of those of `out`.
  Dims dense_strides(const Shape& shape) const {
    Dims strides = shape;
    int64_t stride = 1;
    for (const int64_t each : axes_) {
      const auto axis = static_cast<int>(each);
      strides[axis] = stride;
      if (shape[axis] != 1) stride *= tile_[axis];
    }
    return strides;
  }

  std::span<const Link> links_;
  const Tensor& out_;
  Dims axes_;
  Shape tile_;
  std::vector<uint8_t> runs_;
  std::vector<Use> uses_;
};

}  // namespace

void run_links(std::span<Link> links, const Tensor& out) {
  std::vector<uint8_t> wanted(links.size());
  wanted.back() = 1;
  Pass pass(links, out, std::move(wanted));

  std::vector<uint8_t> checks(links.size());
  bool has_checks = false;
  for (size_t i = 0; i < links.size(); ++i) {
    if (!pass.runs(i)) continue;
    if (links[i].check != kNoLink) checks[links[i].check] = has_checks = true;
    for (Link::Input& input : links[i].inputs) {
      if (input.maker == kNoLink && is_clobbered(input.tensor, out)) input.tensor = clone(input.tensor);
    }
  }
  // They have a pass of their own, which comes before the first write.
  if (has_checks) Pass(links, out, std::move(checks)).run();
  pass.run();
}

}  // namespace tensorlane
