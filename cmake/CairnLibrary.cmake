# The core library: its sources, its kernels for each instruction set, and what it links.

file(GLOB core_sources CONFIGURE_DEPENDS
    jobs/*.c
    physics/math/*.c physics/memory/*.c physics/collision/*.c physics/collision/*/*.c
    physics/dynamics/*.c physics/solver/*.c physics/kernels/*.c
    runtime/world/*.c runtime/step/*.c runtime/query/*.c runtime/state/*.c runtime/trace/*.c runtime/gameplay/*.c)
cairn_add_objects(cairn_objects ${core_sources})
set(core_objects cairn_objects)

set(core_links m)
if(NOT WIN32 AND NOT CMAKE_SYSTEM_PROCESSOR MATCHES wasm)
    find_package(Threads REQUIRED)
    list(APPEND core_links Threads::Threads)
endif()
if(CAIRN_USE_CK AND CMAKE_SYSTEM_NAME STREQUAL "Linux")
    find_package(PkgConfig REQUIRED)
    pkg_check_modules(CAIRN_CK REQUIRED IMPORTED_TARGET ck)
    target_link_libraries(cairn_objects PRIVATE PkgConfig::CAIRN_CK)
    list(APPEND core_links PkgConfig::CAIRN_CK)
else()
    target_compile_definitions(cairn_objects PRIVATE CAIRN_NO_CK)
endif()

file(GLOB wide_sources CONFIGURE_DEPENDS physics/kernels/wide/*.c)
function(cairn_kernels suffix lanes)
    if(lanes GREATER 1 AND NOT suffix IN_LIST CAIRN_SIMD)
        return()
    endif()
    cairn_add_objects(cairn_kernels_${suffix} ${wide_sources})
    target_compile_definitions(cairn_kernels_${suffix} PRIVATE ISA_SUFFIX=${suffix} LANES=${lanes})
    target_compile_options(cairn_kernels_${suffix} PRIVATE -Wno-psabi ${ARGN})
    # Instrumenting every width takes minutes, so fuzz targets run the scalar kernels.
    if(CAIRN_SANITIZE MATCHES fuzzer AND lanes GREATER 1)
        target_compile_options(cairn_kernels_${suffix} PRIVATE -fno-sanitize=all -O0)
    endif()
    string(TOUPPER WITH_${suffix} definition)
    set_property(SOURCE physics/kernels/kernels.c APPEND PROPERTY COMPILE_DEFINITIONS ${definition})
    set(core_objects ${core_objects} cairn_kernels_${suffix} PARENT_SCOPE)
endfunction()

cairn_kernels(scalar 1)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    cairn_kernels(sse2 4)
    cairn_kernels(avx2 8 -mavx2)
    if(CAIRN_AVX512_ON_AVX2)
        cairn_kernels(avx512 16 -mavx2)
        set_property(SOURCE physics/kernels/kernels.c APPEND PROPERTY COMPILE_DEFINITIONS AVX512_ON_AVX2)
    else()
        cairn_kernels(avx512 16 -mavx512f -mavx512dq -mavx512vl)
    endif()
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64|ARM64")
    cairn_kernels(neon 4)
endif()

cairn_publish(cairn FILE cairn ALIAS cairn OBJECTS ${core_objects} LINKS ${core_links})
