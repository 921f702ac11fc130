#pragma once

namespace tensorlane::kernels::relaxed {

// Makes matrix products use relaxed SIMD from now on. None may be running.
void use_relaxed_tiles();

}  // namespace tensorlane::kernels::relaxed
