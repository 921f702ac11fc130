// A short way for the elementwise call that small programs make most: dense floats of one shape, with no
// options. Reading descriptors and planning a loop would cost such a call several times its arithmetic.

#include <emscripten/bind.h>
#include <emscripten/em_macros.h>

#include <exception>

#include "bindings/tape.h"
#include "core/storage.h"
#include "kernels/elementwise/elementwise_table.h"
#include "kernels/simd/simd.h"

namespace tensorlane::bindings {
namespace {

using kernels::kGroup;

// Beyond this the general way costs next to nothing, and may use threads.
constexpr uint32_t kMostElements = 4096;

// Where JavaScript puts tiny operands, and finds a tiny result. Each has room for a whole group.
struct Stage {
  using Group = std::array<std::byte, kGroup * sizeof(double)>;
  alignas(16) Group left, right, result;
};
constinit Stage stage{};

uint32_t address_of(const void* pointer) { return reinterpret_cast<uintptr_t>(pointer); }

template <class T>
void stage_scalar(double value) {
  for (size_t at = 0; at < kGroup * sizeof(T); at += 16) {
    simd::store(&stage.right[at], simd::splat<simd::Vec<T>>(static_cast<T>(value)));
  }
}

}  // namespace

// Returns the address of the result, which has the operands' layout, or 0 to send the call the general way.
// Without a `right` address, the second operand, if the op has one, is `scalar`.
// It is a plain export, since embind's wrapper would add a fifth to the call.
extern "C" EMSCRIPTEN_KEEPALIVE uint32_t map_alike(uint32_t op, uint32_t dtype_id, uint32_t count,
                                                   uint32_t left, uint32_t right, double scalar) {
  const auto dtype = static_cast<DType>(dtype_id);
  const kernels::OpTraits& traits = kernels::traits_of(static_cast<kernels::Op>(op));
  if (dtype != DType::Float32 && dtype != DType::Float64) return 0;
  const kernels::MapKernel kernel = traits.kernel_for(dtype);
  // A comparison changes the dtype, and pow picks its kernel by the exponent.
  const bool is_plain =
      traits.rule != kernels::ResultRule::Comparison && op != static_cast<uint32_t>(kernels::Op::Pow);
  if (kernel == nullptr || !is_plain || count > kMostElements) return 0;
  const auto is_staged = [](uint32_t address) { return address - address_of(&stage) < sizeof(Stage); };
  const bool is_short = count < kGroup;
  const size_t width = width_of(dtype);
  const bool is_tiny = count * width <= kTinyBytes;
  if (is_short && !(is_tiny && is_staged(left) && (right == 0 || is_staged(right)))) return 0;

  if (right == 0) (dtype == DType::Float32 ? stage_scalar<float> : stage_scalar<double>)(scalar);
  kernels::MapRun run{stage.result.data(),
                      {reinterpret_cast<std::byte*>(left),
                       right == 0 ? stage.right.data() : reinterpret_cast<std::byte*>(right)},
                      {kGroup * width, right == 0 ? 0 : kGroup * width},
                      is_short ? 1 : count / kGroup,
                      nullptr};
  try {
    if (!is_tiny) run.out = Storage::allocate(static_cast<int64_t>(count) * width_of(dtype)).detach();
  } catch (const std::exception&) {
    return 0;
  }
  const uint32_t result = address_of(run.out);
  kernel(run);
  if (is_short || count % kGroup == 0) return result;

  // The last group overlaps the one before.
  const size_t last = (count - kGroup) * width;
  run.out += last;
  run.in[0] += last;
  if (right != 0) run.in[1] += last;
  run.groups = 1;
  kernel(run);
  return result;
}

EMSCRIPTEN_BINDINGS(shortcut) {
  emscripten::function(
      "stageOf", +[](uint32_t operand) { return address_of(operand == 0 ? &stage.left : &stage.right); });
}

}  // namespace tensorlane::bindings
