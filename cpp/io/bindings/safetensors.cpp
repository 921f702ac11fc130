#include "io/safetensors.h"

#include "io/bindings/elements.h"
#include "ops/copy.h"

namespace tensorlane::bindings {
namespace {

using namespace io;

void bind_locate_header(Call& call) {
  give_header_place(call,
                    locate_safetensors_header(as_text(bytes_argument(call)), call.arg(1, "size").integer()));
}

void bind_header_text(Call& call) {
  const std::string_view json = as_text(bytes_argument(call));
  screen_safetensors_header(json, call.arg(1, "maxEntries").integer());
  call.give_string(json);
}

void bind_stored(Call& call) {
  give_stored(call, stored_safetensor(call.arg(0, "dtype").string(), call.arg(1, "shape").integers()));
}

// Gives nothing if the entries fit the data.
void bind_find_fault(Call& call) {
  std::vector<std::string_view> dtypes;
  for (const Value& name : call.arg(0, "dtypes").list()) dtypes.push_back(name.string());
  const Tensor fields = call.arg(1, "entries").array();
  constexpr int64_t kFields = sizeof(SafetensorEntry) / sizeof(double);
  const std::optional<SafetensorsFault> fault = find_safetensors_fault(
      dtypes, reshape(fields, {fields.size() / kFields, kFields}), call.arg(2, "size").integer());
  if (!fault) return;
  const Record result = call.give_record();
  result["cause"].give_string(fault->cause);
  if (fault->entry) result["index"].give_number(*fault->entry);
}

void bind_dtype_name(Call& call) { call.give_string(safetensors_name(call.arg(0, "dtype").dtype())); }

void bind_header(Call& call) { call.give_array(safetensors_header(call.arg(0, "the header").string())); }

}  // namespace

EMSCRIPTEN_BINDINGS(safetensors) {
  expose<bind_locate_header>("locateSafetensorsHeader");
  expose<bind_header_text>("safetensorsHeaderText");
  expose<bind_stored>("storedSafetensor");
  expose<bind_find_fault>("findSafetensorsFault");
  expose<bind_dtype_name>("safetensorsName");
  expose<bind_header>("safetensorsHeader");
}

}  // namespace tensorlane::bindings
