#include "io/tfrecord.h"

#include "io/bindings/elements.h"

namespace tensorlane::bindings {
namespace {

using namespace io;

void bind_scan_records(Call& call) {
  const RecordScan scan = scan_records(bytes_argument(call), call.arg(1, "maxRecordBytes").integer());
  const Record result = call.give_record();
  result["payloads"].give_array(scan.payloads);
  result["consumed"].give_number(scan.consumed);
  result["needed"].give(scan.needed());
  if (!scan.fault.empty()) result["fault"].give_string(scan.fault);
  if (scan.next_length) result["nextLength"].give(static_cast<double>(*scan.next_length));
}

void bind_frame_records(Call& call) {
  const Tensor lengths = call.arg(1, "lengths").array();
  call.give_array(
      frame_records(bytes_argument(call), {lengths.data<uint32_t>(), static_cast<size_t>(lengths.size())}));
}

}  // namespace

EMSCRIPTEN_BINDINGS(tfrecord) {
  expose<bind_scan_records>("scanRecords");
  expose<bind_frame_records>("frameRecords");
}

}  // namespace tensorlane::bindings
