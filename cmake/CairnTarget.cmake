# What the compiler is, and which CPUs it compiles for. Sets `cairn_cpus` to x86_64, aarch64 or wasm; a universal macOS
# build has two.
include(CheckCSourceCompiles)

if(CMAKE_C_COMPILER_ID STREQUAL "MSVC")
    message(FATAL_ERROR "cl.exe lacks the vector types that Cairn's kernels are written in. Install Visual Studio's "
        "\"C++ Clang tools for Windows\", and configure with -T ClangCL, or with -G Ninja -DCMAKE_C_COMPILER=clang-cl. "
        "To keep cl.exe for your own code, install that build of Cairn and use find_package(cairn).")
elseif(NOT CMAKE_C_COMPILER_ID MATCHES "GNU|Clang"
       OR (CMAKE_C_COMPILER_ID STREQUAL "GNU" AND CMAKE_C_COMPILER_VERSION VERSION_LESS 12))
    message(FATAL_ERROR "Cairn's kernels need the vector types of GCC 12 or later, or of Clang. "
        "A program built by another compiler can link the shared library.")
endif()

# CMAKE_SYSTEM_PROCESSOR is free text, and names the build machine's CPU when only a flag picks another target.
function(cairn_find_cpus result)
    if(APPLE AND CMAKE_OSX_ARCHITECTURES)
        list(TRANSFORM CMAKE_OSX_ARCHITECTURES REPLACE "^(x86_64).*" "\\1" OUTPUT_VARIABLE cpus)
        list(TRANSFORM cpus REPLACE "^arm64.*" aarch64)
        set(${result} ${cpus} PARENT_SCOPE)
        return()
    endif()
    set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
    set(CMAKE_REQUIRED_QUIET ON)
    foreach(cpu x86_64 aarch64 wasm)
        check_c_source_compiles("#ifndef __${cpu}__\n#error\n#endif\nextern int matches;" CAIRN_TARGETS_${cpu})
        if(CAIRN_TARGETS_${cpu})
            set(${result} ${cpu} PARENT_SCOPE)
            return()
        endif()
    endforeach()
    message(WARNING "The compiler targets none of x86-64, 64-bit Arm and WebAssembly, so only Pebble will compile.")
    set(${result} "" PARENT_SCOPE)
endfunction()

cairn_find_cpus(cairn_cpus)

# Windows has its maths in the C library.
set(cairn_libm m)
if(WIN32)
    set(cairn_libm "")
endif()
