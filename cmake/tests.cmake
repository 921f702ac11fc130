# The native tests. Each file is also a program of its own, named after its path below tests/cpp with dots
# for slashes, so that one file can be run without compiling the others.

find_package(GTest REQUIRED)
include(GoogleTest)
enable_testing()

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
target_compile_options(tensorlane_headers INTERFACE -g1 -fno-omit-frame-pointer)
target_compile_definitions(tensorlane_headers INTERFACE _GLIBCXX_ASSERTIONS)

function(sanitize library sanitizers)
  target_compile_options(${library} PUBLIC -fsanitize=${sanitizers} -fno-sanitize-recover=all)
  target_link_options(${library} PUBLIC -fsanitize=${sanitizers})
endfunction()

function(program_name source result)
  file(RELATIVE_PATH path ${PROJECT_SOURCE_DIR}/tests/cpp ${source})
  string(REGEX REPLACE "\\.cpp$" "" path ${path})
  string(REPLACE "/" "." name ${path})
  set(${result} ${name} PARENT_SCOPE)
endfunction()

# One GoogleTest program from the sources that follow the library under test.
function(add_suite suite library)
  if(NOT ARGN)
    return()
  endif()
  add_executable(${suite})
  foreach(source ${ARGN})
    program_name(${source} name)
    add_library(${name}.objects OBJECT ${source})
    target_include_directories(${name}.objects PRIVATE tests/cpp)
    target_link_libraries(${name}.objects PUBLIC ${library} GTest::gtest_main)
    add_executable(${name} EXCLUDE_FROM_ALL)
    target_link_libraries(${name} PRIVATE ${name}.objects)
    target_link_libraries(${suite} PRIVATE ${name}.objects)
  endforeach()
  gtest_discover_tests(${suite} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
endfunction()

sanitize(tensorlane_tensor address,undefined)
file(GLOB unit_tests CONFIGURE_DEPENDS tests/cpp/*.cpp)
add_suite(all_unit_tests tensorlane ${unit_tests})

# ThreadSanitizer cannot share a program with AddressSanitizer, so the thread pool is compiled again.
file(GLOB thread_tests CONFIGURE_DEPENDS tests/cpp/threads/*.cpp)
if(thread_tests)
  add_library(thread_pool STATIC cpp/kernels/threads/parallel.cpp)
  target_link_libraries(thread_pool PUBLIC tensorlane_headers)
  sanitize(thread_pool thread)
  add_suite(all_thread_tests thread_pool ${thread_tests})
endif()

# Programs that use the library as a C++ project would. Each passes by returning 0.
file(GLOB programs CONFIGURE_DEPENDS tests/cpp/programs/*.cpp)
foreach(source ${programs})
  program_name(${source} name)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE tensorlane::tensorlane)
  add_test(NAME ${name} COMMAND ${name})
endforeach()
