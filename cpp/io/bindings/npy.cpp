#include "io/npy.h"

#include "io/bindings/elements.h"

namespace tensorlane::bindings {
namespace {

using namespace io;

void bind_locate_header(Call& call) {
  give_header_place(call, locate_npy_header(as_text(bytes_argument(call)), call.arg(1, "size").integer()));
}

// The arguments are the header's text, and the number of bytes that follow it.
void bind_parse_header(Call& call) {
  const ElementFormat format = parse_npy_header(as_text(bytes_argument(call)));
  require_npy_elements(format, call.arg(1, "size").integer());
  give_format(call, format);
}

void bind_encode(Call& call) {
  const FileElements stored = encode_file_elements(call.arg(0, "the value").tensor());
  const Record result = call.give_record();
  result["header"].give_array(byte_tensor(npy_header(stored.format)));
  result["elements"].give(stored.bytes);
}

}  // namespace

EMSCRIPTEN_BINDINGS(npy) {
  expose<bind_locate_header>("locateNpyHeader");
  expose<bind_parse_header>("parseNpyHeader");
  expose<bind_encode>("encodeNpy");
}

}  // namespace tensorlane::bindings
