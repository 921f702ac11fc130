#pragma once

#include <cstddef>
#include <cstdint>

namespace tensorlane::kernels {

// Dense grey or RGB pixels, of 1 or 3 channels, as opaque RGBA.
void expand_to_rgba(uint8_t* rgba, const uint8_t* pixels, size_t count, size_t channels);

// Writes the RGBA colour of each label. Stops at the first that has none, and returns how many it wrote.
size_t paint_labels(uint8_t* rgba, const int32_t* labels, size_t count, const uint8_t* palette,
                    size_t colors);

}  // namespace tensorlane::kernels
