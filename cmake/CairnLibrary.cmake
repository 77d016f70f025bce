# The core library. `cairn_core` is the same code with its inner symbols in reach, for tests and benchmarks.

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(CK REQUIRED IMPORTED_TARGET ck)

# Adds an object library to the core.
function(cairn_core_objects name)
    add_library(${name} OBJECT ${ARGN})
    cairn_target_options(${name})
    set_target_properties(${name} PROPERTIES C_VISIBILITY_PRESET hidden)
    target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/runtime/include)
    set_property(GLOBAL APPEND PROPERTY CAIRN_OBJECTS $<TARGET_OBJECTS:${name}>)
endfunction()

file(GLOB core_sources CONFIGURE_DEPENDS
    jobs/*.c
    physics/math/*.c physics/memory/*.c physics/collision/*.c physics/collision/*/*.c
    physics/dynamics/*.c physics/solver/*.c physics/kernels/*.c
    runtime/world/*.c runtime/step/*.c runtime/query/*.c runtime/state/*.c runtime/trace/*.c runtime/gameplay/*.c)
cairn_core_objects(cairn_objects ${core_sources})
target_link_libraries(cairn_objects PRIVATE PkgConfig::CK)

file(GLOB wide_sources CONFIGURE_DEPENDS physics/kernels/wide/*.c)
function(cairn_kernels suffix lanes)
    if(wide_sources)
        cairn_core_objects(cairn_kernels_${suffix} ${wide_sources})
        target_compile_definitions(cairn_kernels_${suffix} PRIVATE ISA_SUFFIX=${suffix} LANES=${lanes})
        target_compile_options(cairn_kernels_${suffix} PRIVATE -Wno-psabi ${ARGN})
        # Instrumenting every width takes minutes, so fuzz targets run the scalar kernels.
        if(CAIRN_SANITIZE MATCHES fuzzer AND lanes GREATER 1)
            target_compile_options(cairn_kernels_${suffix} PRIVATE -fno-sanitize=all -O0)
        endif()
    endif()
endfunction()

cairn_kernels(scalar 1)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    cairn_kernels(sse2 4)
    cairn_kernels(avx2 8 -mavx2)
    cairn_kernels(avx512 16 -mavx512f -mavx512dq -mavx512vl)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64|ARM64")
    cairn_kernels(neon 4)
endif()

get_property(objects GLOBAL PROPERTY CAIRN_OBJECTS)
add_library(cairn_core STATIC ${objects})
target_include_directories(cairn_core PUBLIC ${PROJECT_SOURCE_DIR}/runtime/include)
target_link_libraries(cairn_core PUBLIC PkgConfig::CK Threads::Threads m)
add_library(cairn::cairn ALIAS cairn_core)
