#pragma once

#include "bindings/value.h"

namespace tensorlane::bindings {

// The user's seed, or else the fresh one that JavaScript passes with each random call.
inline uint64_t seed_of(const Value& given, const Value& fresh) {
  const Value& seed = given.is_given() ? given : fresh;
  if (!(seed.is(Tag::Number) || seed.is(Tag::BigInt)) || !seed.scalar().fits(DType::UInt64))
    seed.refuse("an integer from 0 to 2^64 - 1");
  return seed.scalar().integer_bits();
}

}  // namespace tensorlane::bindings
