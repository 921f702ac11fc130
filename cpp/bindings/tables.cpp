// Describes the C++ tables, from which the build generates their TypeScript twins.

#include "bindings/call.h"
#include "core/error.h"
#include "kernels/elementwise/elementwise_table.h"
#include "ops/reduce.h"

namespace tensorlane::bindings {
namespace {

// One line for each row: the table, then the row's fields.
uint32_t describe_tables() {
  static std::string text;
  text.clear();
  const auto list = [](const char* table, std::span<const std::string_view> names) {
    for (const std::string_view name : names) text += format("{} {}\n", {table, name});
  };
  list("errorCode", kErrorCodeNames);
  list("tag", kTagNames);
  list("reduction", kReductionNames);
  list("origin", kOriginNames);
  text += format("tinyBytes {}\nmaxRank {}\n", {kTinyBytes, kMaxRank});
  for (const kernels::OpTraits& op : kernels::elementwise_ops()) text += format("op {}\n", {op.name});
  for (size_t id = 0; id < kDTypes.size(); ++id) {
    const auto a = static_cast<DType>(id);
    text +=
        format("dtype {} {} {} {}\n", {a, bits_of(a), traits_of(a).carrier, is_float(a) ? "float" : "other"});
    for (size_t other = 0; other < kDTypes.size(); ++other) {
      const auto b = static_cast<DType>(other);
      if (!is_computable(a) || !is_computable(b)) continue;
      if (const std::optional<DType> common = try_promote(a, b))
        text += format("promote {} {} {}\n", {a, b, *common});
    }
  }
  return reinterpret_cast<uintptr_t>(text.c_str());
}

}  // namespace

EMSCRIPTEN_BINDINGS(tables) { emscripten::function("describeTables", describe_tables); }

}  // namespace tensorlane::bindings
