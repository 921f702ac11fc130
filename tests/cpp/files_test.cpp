// The parts of the file formats that touch raw memory, under the sanitizers.

#include <gtest/gtest.h>

#include <random>
#include <string>
#include <vector>

#include "core/error.h"
#include "io/example.h"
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
  const std::array features = {NamedFeature{"floats", full({3}, 0.5), std::nullopt},
                               NamedFeature{"ids", full({4}, -300, DType::Int64), std::nullopt},
                               NamedFeature{"texts", from_strings(texts, {3}), std::nullopt}};
  const auto rewritten = [](std::span<const std::byte> bytes) {
    const ExampleReader reader(as_text(bytes));
    if (!reader.foreign_cause().empty()) fail(ErrorCode::Format, "foreign");
    std::vector<NamedFeature> read;
    for (const std::string_view name : reader.names())
      read.push_back({name, reader.read(name, std::nullopt), std::nullopt});
    return encode_example(read);
  };
  const Tensor sound = encode_example(features);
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
      EXPECT_EQ(error.code(), ErrorCode::Format);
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

TEST(Npy, MutatedHeadersAndElementsDecodeOrAreRefused) {
  constexpr std::string_view kHeader = "{'descr': '>U2', 'fortran_order': True, 'shape': (2, 3), }";
  constexpr std::string_view kLetters = "0123489<>USifub'(),\xFF";
  std::mt19937 random(4);
  int decoded = 0;
  for (int round = 0; round < 3000; ++round) {
    std::vector text(kHeader.begin(), kHeader.end() - (round % 8 == 0 ? random() % 50 : 0));
    text[random() % text.size()] = kLetters[random() % kLetters.size()];
    try {
      const ElementFormat format = parse_npy_header({text.data(), text.size()});
      const Tensor bytes = Tensor::empty(DType::UInt8, {checked_count(format.shape) * format.item_bytes()});
      for (std::byte& byte : byte_span(bytes))
        byte = static_cast<std::byte>(random() % 8 == 0 ? random() % 2 : 0);
      EXPECT_EQ(encode_file_elements(decode_file_elements(bytes, format)).format.shape, format.shape);
      ++decoded;
    } catch (const Error& error) {
      EXPECT_NE(error.code(), ErrorCode::OutOfMemory);
    }
  }
  EXPECT_GT(decoded, 20);
}

}  // namespace
}  // namespace tensorlane::io
