# The wasm module: the library and its embind bindings, as an ES module that starts synchronously.

# Files besides the kernels that every call passes through, and that are worth more bytes for speed.
set(hot_sources
  cpp/bindings/call.cpp cpp/bindings/shortcut.cpp cpp/bindings/tape.cpp cpp/bindings/value.cpp
  cpp/core/dims.cpp cpp/core/storage.cpp cpp/core/tensor.cpp cpp/core/tensor_info.cpp)

# WASM_WORKERS gives shared memory and atomics. With bare SHARED_MEMORY, exceptions escape their catch.
set(wasm_features -msimd128 -fwasm-exceptions -sWASM_WORKERS)
target_compile_options(tensorlane_headers INTERFACE ${wasm_features})
target_link_options(tensorlane_headers INTERFACE ${wasm_features})

# The last -O on a command line wins, and a file's own options come last. Cold code is optimised again at the link,
# across files, which makes it smaller.
foreach(library tensor ${families})
  target_compile_options(tensorlane_${library} PRIVATE -Oz -flto -DNDEBUG)
endforeach()
set_source_files_properties(${kernel_sources} PROPERTIES COMPILE_OPTIONS "-O3;-fno-lto")
file(GLOB relaxed_sources CONFIGURE_DEPENDS cpp/relaxed/kernels/*.cpp)
set_property(SOURCE ${relaxed_sources} APPEND PROPERTY COMPILE_OPTIONS -mrelaxed-simd)
set_source_files_properties(${hot_sources} PROPERTIES COMPILE_OPTIONS "-O2;-fno-lto")

if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

file(GLOB_RECURSE binding_sources CONFIGURE_DEPENDS cpp/bindings/*.cpp cpp/*/bindings/*.cpp)
add_library(bindings OBJECT ${binding_sources})
target_link_libraries(bindings PUBLIC tensorlane_headers)
target_compile_options(bindings PRIVATE -Oz -flto -DNDEBUG)

# It must follow embind on the command line.
set(embind_library ${PROJECT_SOURCE_DIR}/cmake/embind-library.js)

# Links <flavour>/core.mjs and <flavour>/core.wasm, with the options that follow the flavour.
function(add_core flavour)
  add_executable(core_${flavour})
  target_link_libraries(core_${flavour} PRIVATE bindings tensorlane embind --js-library=${embind_library})
  set_target_properties(core_${flavour} PROPERTIES
    OUTPUT_NAME core SUFFIX .mjs RUNTIME_OUTPUT_DIRECTORY ${flavour} LINK_DEPENDS ${embind_library})
  target_link_options(core_${flavour} PRIVATE
    ${ARGN}
    --no-entry
    # Binaryen may be of another version than the one Emscripten expects.
    -Wno-version-check
    # No eval, for pages with a Content Security Policy: embind's invokers are written at link time.
    -sDYNAMIC_EXECUTION=0 -sEMBIND_AOT
    # The caller hands over the instance and the memory, so the loader needs nothing from its host.
    -sMODULARIZE -sEXPORT_ES6 -sENVIRONMENT=web,worker -sWASM_ASYNC_COMPILATION=0 -sFILESYSTEM=0
    -sINCOMING_MODULE_JS_API=wasmMemory,instantiateWasm
    -sIMPORTED_MEMORY -sINITIAL_MEMORY=2MB -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB
    # The stack comes first, so that it overflows past address 0, which traps, and not into static data. That
    # then stays below 1 MiB, where an address takes three bytes of code. The largest frames take a quarter of it.
    -Wl,--stack-first -sSTACK_SIZE=786432
    -sMALLOC=dlmalloc -sABORTING_MALLOC=0
    # js/scripts/lib/split-wasm.mjs finds each function in the objects by its name, and parts fill the table.
    --profiling-funcs -Wl,--no-demangle -sALLOW_TABLE_GROWTH
    # Keeps the names of imports and exports, by which workers instantiate the module. Tests read the stack pointer.
    -lexports.js -sEXPORTED_FUNCTIONS=__emscripten_stack_restore,_emscripten_stack_get_current)
endfunction()

# Equal functions are merged after the split: before it, one family's could stand in for another's.
add_core(release -O3 -sBINARYEN_EXTRA_PASSES=--skip-pass=duplicate-function-elimination)
add_core(development -O1)
