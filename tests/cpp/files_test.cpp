// The parts of the file formats that touch raw memory, under the sanitizers.

#include <gtest/gtest.h>

#include <numeric>
#include <random>
#include <string>
#include <vector>

#include "core/error.h"
#include "core/views.h"
#include "io/example_reader.h"
#include "io/example_writer.h"
#include "io/kernels/checksums.h"
#include "io/npy.h"
#include "io/safetensors.h"
#include "io/tfrecord.h"
#include "ops/create.h"
#include "ops/strings.h"

namespace tensorlane::io {
namespace {

std::vector<std::byte> random_bytes(size_t count, std::mt19937& random) {
  std::vector<std::byte> bytes(count);
  for (std::byte& byte : bytes) byte = static_cast<std::byte>(random());
  return bytes;
}

uint32_t crc_by_definition(std::span<const std::byte> bytes, uint32_t polynomial) {
  uint32_t crc = ~0U;
  for (const std::byte byte : bytes) {
    crc ^= static_cast<uint32_t>(byte);
    for (int bit = 0; bit < 8; ++bit) crc = crc >> 1 ^ ((crc & 1) != 0 ? polynomial : 0);
  }
  return ~crc;
}

TEST(Checksums, MatchTheDefinitionAroundEachChangeOfMethod) {
  std::mt19937 random(1);
  for (const size_t blocks : {0, 1, 417, 418, 419, 599, 600, 601, 721, 812, 1024, 3001}) {
    for (const size_t spare : {0, 1, 15}) {
      const std::vector<std::byte> bytes = random_bytes(16 * blocks + spare, random);
      const std::span first = std::span(bytes).first(spare);
      const std::span rest = std::span(bytes).subspan(spare);
      EXPECT_EQ(kernels::crc32c(bytes), crc_by_definition(bytes, 0x82F63B78)) << bytes.size();
      EXPECT_EQ(kernels::crc32(rest, kernels::crc32(first)), crc_by_definition(bytes, 0xEDB88320))
          << bytes.size();
    }
  }
}

TEST(TFRecord, EveryPrefixGivesItsWholeRecords) {
  std::mt19937 random(2);
  const Tensor file = frame_records(random_bytes(8, random), std::vector<uint32_t>{3, 0, 5});
  const std::span whole = byte_span(file);
  for (size_t size = 0; size <= whole.size(); ++size) {
    const std::vector prefix(whole.data(), whole.data() + size);
    const RecordScan scan = scan_records(prefix, UINT64_MAX);
    EXPECT_EQ(scan.payloads.shape()[0], (size >= 19) + (size >= 35) + (size >= 56));
    EXPECT_EQ(scan.fault, "");
  }
}

TEST(Example, MutatedBytesDecodeStablyOrAreRefused) {
  const std::array<std::string_view, 3> texts = {"a", "", "text"};
  const std::array features = {NamedFeature{"floats", {full({3}, 0.5)}},
                               NamedFeature{"ids", {full({4}, -300, DType::Int64)}},
                               NamedFeature{"texts", {from_strings(texts, {3})}}};
  const std::array lists = {NamedFeature{"steps", {full({2}, 1, DType::Int64), full({1}, 2, DType::Int64)}}};
  const auto rewritten = [](std::span<const std::byte> bytes) {
    const ExampleContents contents = read_example(as_text(bytes), true);
    if (!contents.foreign_cause.empty()) fail(ErrorCode::Format, "foreign");
    std::array<std::vector<NamedFeature>, 2> read;
    for (size_t part = 0; part < read.size(); ++part) {
      for (const std::string_view name : contents.parts[part].names())
        read[part].push_back({name, contents.parts[part].read(name, std::nullopt)});
    }
    return encode_sequence_example(read[0], read[1]);
  };
  const Tensor sound = encode_sequence_example(features, lists);
  std::mt19937 random(3);
  int decoded = 0;
  for (int round = 0; round < 3000; ++round) {
    std::vector bytes(sound.bytes(), sound.bytes() + sound.size() - (round % 8 == 0 ? random() % 50 : 0));
    bytes[random() % bytes.size()] = static_cast<std::byte>(random() % (round % 2 == 0 ? 32 : 256));
    try {
      const Tensor once = rewritten(bytes);
      EXPECT_TRUE(std::ranges::equal(byte_span(once), byte_span(rewritten(byte_span(once)))));
      ++decoded;
    } catch (const Error& error) {
      // A list that now has steps of two kinds can be read, but not written.
      EXPECT_TRUE(error.code() == ErrorCode::Format ||
                  std::string_view(error.what()).find("step 0 is") != std::string_view::npos);
    }
  }
  EXPECT_GT(decoded, 500);
}

TEST(Headers, EveryPrefixOfAFileIsLocatedOrRefused) {
  const std::string npy = npy_header({.shape = {0}});
  const Tensor safetensors = safetensors_header("{}");
  for (const auto& [file, locate] : {std::pair{std::string_view(npy), &locate_npy_header},
                                     {as_text(byte_span(safetensors)), &locate_safetensors_header}}) {
    EXPECT_EQ(locate(file, std::ssize(file)).end, std::ssize(file));
    for (size_t size = 0; size < file.size(); ++size) {
      const std::vector prefix(file.begin(), file.begin() + size);
      try {
        EXPECT_NE(locate({prefix.data(), size}, std::ssize(prefix)).foreign_cause, "");
      } catch (const Error& error) {
        EXPECT_EQ(error.code(), ErrorCode::Format);
      }
    }
  }
}

// Gathers the plan's bytes from chunks that each have an allocation of their own.
Tensor read_in_chunks(const ReadPlan& plan, const std::vector<std::byte>& file, std::mt19937& random) {
  const Tensor bytes = Tensor::empty(DType::UInt8, {plan.wanted.size()});
  for (int64_t span = 0; span < plan.spans.count; ++span) {
    const int64_t start = plan.spans.start + span * plan.spans.step;
    for (int64_t at = start; at < start + plan.spans.length;) {
      const int64_t end = std::min<int64_t>(at + 1 + random() % 50, start + plan.spans.length);
      kernels::gather_bytes(bytes.bytes(), plan.wanted, std::vector(file.data() + at, file.data() + end), at);
      at = end;
    }
  }
  return decode_file_elements(bytes, plan.format);
}

TEST(Npy, MutatedHeadersAndElementsDecodeOrAreRefused) {
  constexpr std::array<std::string_view, 2> kDescrs = {
      "'>U7'", "[('a', '>i2', (2,)), ('b', [('\\x63', 'c8'), ('', 'V4')], (2,))]"};
  constexpr std::string_view kLetters = "0123489<>USVcifub'(),[]\\\xFF";
  std::mt19937 random(4);
  std::vector<std::byte> elements(size_t{28} * 6);
  int decoded = 0;
  for (int round = 0; round < 6000; ++round) {
    const std::string sound =
        npy_header({}).substr(0, 10) +
        format("{'descr': {}, 'fortran_order': True, 'shape': (3, 2), }", {kDescrs[round % 2]});
    std::vector text(sound.begin(), sound.end() - (round % 7 == 0 ? random() % 50 : 0));
    text[10 + random() % (text.size() - 10)] = kLetters[random() % kLetters.size()];
    for (std::byte& byte : elements) byte = static_cast<std::byte>(random() % 64 == 0 ? 1 : 0);
    Selection selection{.rows = Slice{random() % 4, random() % 5}, .takes_pairs = true};
    if (round % 2 == 1) selection.field = {"b", "c"};
    try {
      const ReadPlan plan =
          plan_read(parse_npy_header({text.data(), text.size()}, std::ssize(elements)), selection);
      EXPECT_EQ(encode_file_elements(read_in_chunks(plan, elements, random)).format.shape, plan.format.shape);
      ++decoded;
    } catch (const Error& error) {
      EXPECT_NE(error.code(), ErrorCode::OutOfMemory);
    }
  }
  EXPECT_GT(decoded, 40);
}

TEST(FileElements, PiecesOfAnySizeMakeUpTheWhole) {
  const Tensor counted = Tensor::empty(DType::Int16, {3, 1, 4, 5});
  std::iota(counted.data<int16_t>(), counted.data<int16_t>() + counted.size(), int16_t{0});
  const Tensor turned = counted.view(views::transpose(counted.info()));
  const Tensor whole = encode_file_elements(turned).bytes;
  for (int64_t bytes = 2; bytes < 130; ++bytes) {
    std::string joined;
    while (std::ssize(joined) < whole.size())
      joined += as_text(byte_span(next_file_piece(turned, std::ssize(joined), bytes)));
    EXPECT_EQ(joined, as_text(byte_span(whole)));
  }
}

}  // namespace
}  // namespace tensorlane::io
