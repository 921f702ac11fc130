#include "io/npy.h"

#include "io/bindings/elements.h"

namespace tensorlane::bindings {
namespace {

using namespace io;

void bind_locate_header(Call& call) {
  give_header_place(call, locate_npy_header(as_text(bytes_argument(call)), call.arg(1, "size").integer()));
}

// The arguments are the file up to its header's end, and the number of bytes that follow.
void bind_parse_header(Call& call) {
  give_stored(call, parse_npy_header(as_text(bytes_argument(call)), call.arg(1, "size").integer()));
}

// With a second argument, the elements are only prepared.
void bind_encode(Call& call) {
  const Tensor t = call.arg(0, "the value").tensor();
  const FileElements stored =
      call.arg(1, "later").is_given() ? prepare_file_elements(t) : encode_file_elements(t);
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
