cmake_minimum_required(VERSION 3.25)
project(tensorlane LANGUAGES CXX)

option(TENSORLANE_TESTS "Build the native tests, and the library under sanitizers" OFF)

set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

# What every file that includes our headers must be compiled with.
add_library(tensorlane_headers INTERFACE)
target_include_directories(tensorlane_headers INTERFACE cpp)
target_compile_features(tensorlane_headers INTERFACE cxx_std_20)
# A fused multiply-add rounds once instead of twice, which would make results depend on the CPU.
target_compile_options(tensorlane_headers INTERFACE -ffp-contract=off -fno-math-errno)

add_compile_options(-Wall -Wextra -Wshadow -Wimplicit-fallthrough)

file(GLOB_RECURSE kernel_sources CONFIGURE_DEPENDS cpp/kernels/*.cpp)
file(GLOB_RECURSE other_sources CONFIGURE_DEPENDS cpp/core/*.cpp cpp/ops/*.cpp)
add_library(tensorlane_tensor STATIC ${kernel_sources} ${other_sources})
target_link_libraries(tensorlane_tensor PUBLIC tensorlane_headers)

add_library(tensorlane INTERFACE)
add_library(tensorlane::tensorlane ALIAS tensorlane)

# A family is a folder of cpp/ with bindings of its own. It links the tensor, and no other family.
file(GLOB family_bindings CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/cpp cpp/*/bindings)
string(REPLACE "/bindings" "" families "${family_bindings}")
foreach(family ${families})
  file(GLOB ops CONFIGURE_DEPENDS cpp/${family}/*.cpp)
  file(GLOB_RECURSE kernels CONFIGURE_DEPENDS cpp/${family}/kernels/*.cpp)
  list(APPEND kernel_sources ${kernels})
  add_library(tensorlane_${family} STATIC ${ops} ${kernels})
  target_link_libraries(tensorlane_${family} PUBLIC tensorlane_tensor)
  target_link_libraries(tensorlane INTERFACE tensorlane_${family})
endforeach()

if(EMSCRIPTEN)
  include(cmake/wasm.cmake)
else()
  find_package(Threads REQUIRED)
  target_link_libraries(tensorlane_headers INTERFACE Threads::Threads)
  if(TENSORLANE_TESTS)
    include(cmake/tests.cmake)
  endif()
endif()
