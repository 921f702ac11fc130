#include "io/read_plan.h"

#include "io/bindings/elements.h"

namespace tensorlane::bindings {
namespace {

using namespace io;

// The arguments are the array, the options, those of its archive, and whether only its info is wanted.
void bind_plan_read(Call& call) {
  const Value stored = call.arg(0, "the array");
  Selection selection = read_selection(call.arg(1, "options"));
  const Selection defaults = read_selection(call.arg(2, "options"));
  selection.takes_pairs |= defaults.takes_pairs;
  selection.void_dtype = defaults.dtype;
  selection.is_for_info = call.arg(3, "the purpose").boolean(false);
  const std::string descr(stored["descr"].is_given() ? stored["descr"].string() : "");
  const ReadPlan plan = plan_read({read_element_format(stored["format"]), descr}, selection);

  const Record result = call.give_record();
  give_format(result["format"], plan.format);
  result["byteLength"].give_number(plan.wanted.size());
  result["start"].give_number(plan.spans.start);
  result["length"].give_number(plan.spans.length);
  result["step"].give_number(plan.spans.step);
  result["count"].give_number(plan.spans.count);
  if (plan.fields) {
    result["fields"].give_list(plan.fields->size());
    for (const std::string& name : *plan.fields) call.give_string(name);
  }
  if (plan.wanted.size() == plan.spans.length && plan.spans.count == 1) return;
  const Record pattern = result["pattern"].give_record();
  pattern["start"].give_number(plan.wanted.start);
  pattern["run"].give_number(plan.wanted.run);
  pattern["counts"].give(plan.wanted.counts);
  pattern["steps"].give(plan.wanted.steps);
}

void bind_gather_bytes(Call& call) {
  const Value pattern = call.arg(2, "the pattern");
  kernels::gather_bytes(call.arg(3, "the result").target().bytes(),
                        {pattern["start"].integer(), pattern["run"].integer(), pattern["counts"].dims(),
                         pattern["steps"].dims()},
                        bytes_argument(call), call.arg(1, "position").integer());
}

}  // namespace

Selection read_selection(const Value& options) {
  Selection selection;
  if (options["start"].is_given() || options["stop"].is_given())
    selection.rows = {options["start"].optional_integer(), options["stop"].limit()};
  if (const Value field = options["field"]; field.is(Tag::List)) {
    for (const Value& name : field.list()) selection.field.push_back(name.string());
  } else if (field.is_given()) {
    selection.field = {field.string()};
  }
  constexpr std::array<std::string_view, 1> kComplexForms = {"pairs"};
  selection.takes_pairs = options["complex"].choice<int>(kComplexForms, -1) == 0;
  if (options["dtype"].is_given()) selection.dtype = options["dtype"].dtype();
  return selection;
}

EMSCRIPTEN_BINDINGS(read_plan) {
  expose<bind_plan_read>("planRead");
  expose<bind_gather_bytes>("gatherBytes");
}

}  // namespace tensorlane::bindings
