#include <algorithm>

#include "audio/wav.h"
#include "audio/wav_format.h"
#include "core/error.h"

namespace tensorlane::audio {
namespace {

using namespace wav;

// A pad byte, a chunk's name and size, and the longest body that is read.
constexpr int64_t kLookAhead = 1 + 8 + 40;

// A recorder may leave gigabytes of zeros after the samples, which are not worth reading.
constexpr int64_t kMostZeros = int64_t{1} << 20;

// A program that writes to a pipe cannot go back to fill in a size. It leaves the largest signed or unsigned
// one, or a little less.
bool is_placeholder(int64_t size) {
  return (size >= 0x7FFE0000 && size <= 0x80000100) || (size >= 0xFFFE0000 && size <= 0xFFFFFFFF);
}

bool is_name(uint32_t id, int characters = 4) {
  for (; characters > 0; --characters, id >>= 8) {
    if ((id & 0xFF) < ' ' || (id & 0xFF) > '~') return false;
  }
  return true;
}

class ChunkWalk {
 public:
  ChunkWalk(WavHeader& header, std::span<const std::byte> bytes, int64_t file_size)
      : header_(header), bytes_(bytes), origin_(header.next), file_size_(file_size) {}

  void run() {
    if (origin_ == 0) read_riff();
    while (header_.scan == WavScan::Unfinished &&
           std::min(header_.next + kLookAhead, file_size_) <= origin_ + std::ssize(bytes_)) {
      header_.channels > 0 && header_.data_start > 0 ? check_what_follows() : read_chunk();
    }
  }

 private:
  // Bytes past the end are zeros.
  uint64_t unsigned_at(int64_t place, int count, bool is_big_endian) const {
    uint64_t value = 0;
    for (int i = 0; i < count; ++i) {
      const int64_t index = place - origin_ + (is_big_endian ? i : count - 1 - i);
      value = value << 8 |
              (index < std::ssize(bytes_) ? static_cast<uint8_t>(bytes_[static_cast<size_t>(index)]) : 0);
    }
    return value;
  }
  uint32_t id_at(int64_t place) const { return static_cast<uint32_t>(unsigned_at(place, 4, false)); }

  // A 64-bit size that no file has counts as a placeholder of 0.
  int64_t number_at(int64_t place, int count) const {
    const uint64_t value = unsigned_at(place, count, header_.is_big_endian);
    return value > kMaxCount ? 0 : static_cast<int64_t>(value);
  }

  void read_riff() {
    const uint32_t kind = id_at(0);
    const bool is_riff = kind == id("RIFF") || kind == id("RIFX") || kind == id("RF64") || kind == id("BW64");
    if (!is_riff || id_at(8) != id("WAVE")) header_.scan = WavScan::Foreign;
    header_.is_big_endian = kind == id("RIFX");
    header_.riff_end = 8 + number_at(4, 4);
    header_.next = 12;
  }

  void read_chunk() {
    int64_t at = header_.next;
    // A pad byte follows a chunk of odd size, but some programs leave it out.
    const bool lacks_pad = id_at(at) == id("data") || id_at(at) == id("fmt ") || !is_name(id_at(at + 1));
    if (header_.is_after_odd_chunk && !lacks_pad) ++at;
    const uint32_t name = id_at(at);
    const int64_t body = at + 8;
    if (body > file_size_ || !is_name(name)) {
      fail(ErrorCode::Format, "the file is cut short or damaged at byte {}, before its {} chunk", at,
           header_.channels == 0 ? "fmt" : "data");
    }
    int64_t size = number_at(at + 4, 4);
    if (name == id("data")) size = data_bytes(body, size);
    if (size > file_size_ - body) {
      fail(ErrorCode::Format, "the file is cut short: the chunk at byte {} has {} of its {} bytes", at,
           file_size_ - body, size);
    }
    if (name == id("fmt ")) read_format(body, size);
    if (name == id("ds64") && size >= 16) {
      header_.riff_end = 8 + number_at(body, 8);
      header_.long_data_bytes = number_at(body + 8, 8);
    }
    if (name == id("data")) {
      if (header_.data_start > 0) fail(ErrorCode::Format, "the file has two data chunks");
      header_.data_start = body;
      header_.data_end = body + size;
    }
    header_.next = body + size;
    header_.is_after_odd_chunk = size % 2 == 1;
  }

  // Samples of unknown length reach to the file's end.
  int64_t data_bytes(int64_t body, int64_t stated) const {
    const bool is_long = header_.long_data_bytes >= 0 && stated == 0xFFFFFFFF;
    const int64_t size = is_long ? header_.long_data_bytes : stated;
    const bool has_later_chunks = header_.riff_end >= body + size + 8 && header_.riff_end <= file_size_;
    const bool is_unknown = (size == 0 || (!is_long && is_placeholder(size))) && !has_later_chunks;
    if (is_unknown) return file_size_ - body;
    // Past 4 GiB, some programs store only the low 32 bits of each size.
    const int64_t surplus = file_size_ - header_.riff_end;
    return !is_long && surplus > 0 && surplus % (int64_t{1} << 32) == 0 ? size + surplus : size;
  }

  void read_format(int64_t body, int64_t size) {
    const auto field = [&](int offset) {
      return static_cast<int>(offset + 2 <= size ? number_at(body + offset, 2) : 0);
    };
    if (header_.channels > 0) fail(ErrorCode::Format, "the file has two fmt chunks");
    int tag = field(0);
    // The real tag starts the GUID of the subformat. In a big-endian file, programs differ on which half has
    // it.
    if (tag == kExtensibleTag) tag = size < 40 ? 0 : field(24) | field(26);
    const bool is_law = tag == kALawTag || tag == kMuLawTag;
    header_.format_tag = tag;
    if (tag != 0 && tag != kIntegerTag && tag != kFloatTag && !is_law) {
      header_.scan = WavScan::Compressed;
      return;
    }
    const int bits = field(14);
    const int width = header_.sample_bytes = (bits + 7) / 8;
    header_.channels = field(2);
    header_.sample_rate = number_at(body + 4, 4);
    const bool has_width = tag == kFloatTag ? bits == 32 || bits == 64 : is_law ? bits == 8 : bits <= 32;
    if (tag == 0 || !has_width || header_.sample_rate == 0 || field(12) == 0 ||
        field(12) != header_.frame_bytes()) {
      fail(ErrorCode::Format,
           "the fmt chunk is damaged or unsupported: format {}, {} channels of {} bits in frames of {} "
           "bytes, at {} Hz",
           tag, header_.channels, bits, field(12), header_.sample_rate);
    }
    header_.encoding = tag == kIntegerTag ? static_cast<PcmEncoding>(width - 1)
                       : tag == kALawTag  ? PcmEncoding::ALaw
                       : tag == kMuLawTag ? PcmEncoding::MuLaw
                       : width == 4       ? PcmEncoding::Float32
                                          : PcmEncoding::Float64;
  }

  // If the size of the samples is too small, more of them stand where the next chunk should. Zeros may be
  // padding or silence, so what comes after them decides.
  void check_what_follows() {
    const int64_t at = header_.next;
    // Taggers append an ID3 tag as it is, with no chunk around it.
    const uint32_t start = id_at(at) << 8 | ' ';
    const bool is_tag = start == id(" ID3") || start == id(" TAG");
    const bool is_chunk = is_name(id_at(at), 3) && at + number_at(at + 4, 4) <= header_.riff_end;
    if (is_tag || is_chunk || at + 9 > std::min(header_.riff_end, file_size_) ||
        at > header_.data_end + kMostZeros) {
      header_.scan = WavScan::Finished;
    } else if (unsigned_at(at, 1, false) == 0 || (header_.is_after_odd_chunk && at == header_.data_end)) {
      ++header_.next;
    } else {
      fail(ErrorCode::Format, "the header's sizes disagree: no chunk starts at byte {}", at);
    }
  }

  WavHeader& header_;
  std::span<const std::byte> bytes_;
  int64_t origin_;
  int64_t file_size_;
};

}  // namespace

void scan_wav(WavHeader& header, std::span<const std::byte> bytes, int64_t file_size) {
  ChunkWalk(header, bytes, file_size).run();
}

void decode_wav(const WavHeader& header, std::span<const std::byte> bytes, const Tensor& samples,
                int64_t first) {
  const auto stride = static_cast<size_t>(header.frame_bytes());
  const auto width = static_cast<size_t>(header.sample_bytes);
  const Storage swapped = Storage::allocate(header.is_big_endian ? std::ssize(bytes) : 0);
  for (size_t at = 0; at + width <= swapped.size(); at += width)
    std::ranges::reverse_copy(bytes.subspan(at, width), swapped.data() + at);
  const std::byte* frames = header.is_big_endian ? swapped.data() : bytes.data();
  auto* row = reinterpret_cast<float*>(samples.bytes()) + first;
  for (size_t at = 0; at < stride; at += width, row += samples.shape()[1])
    kernels::decode_pcm(header.encoding, row, frames + at, stride, bytes.size() / stride);
}

}  // namespace tensorlane::audio
