#include "io/safetensors.h"

#include "io/bindings/elements.h"
#include "ops/copy.h"

namespace tensorlane::bindings {
namespace {

using namespace io;

// The arguments are the three fields of an entry in the header.
SafetensorEntry read_entry(const Call& call) {
  const Dims offsets = call.arg(2, "data_offsets").dims();
  return {call.arg(0, "dtype").string(), call.arg(1, "shape").integers(), {offsets[0], offsets[1]}};
}

void bind_locate_header(Call& call) {
  give_header_place(call,
                    locate_safetensors_header(as_text(bytes_argument(call)), call.arg(1, "size").integer()));
}

void bind_check_entry(Call& call) { check_safetensor(read_entry(call)); }

void bind_format(Call& call) { give_format(call, safetensor_format(read_entry(call))); }

// Gives nothing if the ranges cover the data.
void bind_find_coverage_fault(Call& call) {
  const Tensor offsets = call.arg(0, "offsets").array();
  const std::optional<CoverageFault> fault =
      find_coverage_fault(reshape(offsets, {offsets.size() / 2, 2}), call.arg(1, "size").integer());
  if (!fault) return;
  const Record result = call.give_record();
  result["cause"].give_string(fault->cause);
  if (fault->range) result["index"].give_number(*fault->range);
}

void bind_dtype_name(Call& call) { call.give_string(safetensors_name(call.arg(0, "dtype").dtype())); }

void bind_header(Call& call) { call.give_array(safetensors_header(call.arg(0, "the header").string())); }

}  // namespace

EMSCRIPTEN_BINDINGS(safetensors) {
  expose<bind_locate_header>("locateSafetensorsHeader");
  expose<bind_check_entry>("checkSafetensor");
  expose<bind_format>("safetensorFormat");
  expose<bind_find_coverage_fault>("findCoverageFault");
  expose<bind_dtype_name>("safetensorsName");
  expose<bind_header>("safetensorsHeader");
}

}  // namespace tensorlane::bindings
