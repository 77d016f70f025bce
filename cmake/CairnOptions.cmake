# The compiler settings that every target of the project shares. They follow a parent project's flags, and so win.

if(NOT CMAKE_C_COMPILER_ID MATCHES "GNU|Clang" OR MSVC
   OR (CMAKE_C_COMPILER_ID STREQUAL "GNU" AND CMAKE_C_COMPILER_VERSION VERSION_LESS 12))
    message(FATAL_ERROR "Cairn's kernels need the vector types of GCC 12 or later, or of Clang. "
        "A program built by another compiler can link the shared library.")
endif()

if(PROJECT_IS_TOP_LEVEL)
    set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endif()

function(cairn_target_options target)
    set_target_properties(${target} PROPERTIES C_STANDARD 17 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF)
    if(NOT CMAKE_SYSTEM_PROCESSOR MATCHES wasm)
        set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
    endif()
    # A fused multiply-add rounds once instead of twice, so results would depend on the CPU.
    target_compile_options(${target} PRIVATE "SHELL:-fno-fast-math -ffp-contract=off -fno-math-errno"
        -Wall -Wextra -Wshadow -Wconversion -Wno-sign-conversion -Wvla -Wundef
        $<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes -Wmissing-prototypes>
        $<$<BOOL:${CAIRN_WERROR}>:-Werror>)
    target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
    # A parent project's debug build is not a build for debugging Cairn, so it has to ask.
    target_compile_definitions(${target} PRIVATE
        $<$<OR:$<BOOL:${CAIRN_ASSERTIONS}>,$<AND:$<BOOL:${PROJECT_IS_TOP_LEVEL}>,$<CONFIG:Debug>>>:CAIRN_ASSERTIONS>)
    if(MINGW)
        target_compile_definitions(${target} PRIVATE __USE_MINGW_ANSI_STDIO=1)
        # Its isfinite() and isnan() warn about a branch that a double does not take.
        target_compile_options(${target} PRIVATE -Wno-float-conversion)
    endif()
    if(CAIRN_SANITIZE)
        target_compile_options(${target} PRIVATE
            -fsanitize=${CAIRN_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
        target_link_options(${target} PRIVATE -fsanitize=${CAIRN_SANITIZE})
    endif()
endfunction()

# What the code of an installed library needs on top of that.
function(cairn_library_options target)
    cairn_target_options(${target})
    # Files share names of static functions, and inner names can only be made local in machine code.
    set_target_properties(${target} PROPERTIES UNITY_BUILD OFF INTERPROCEDURAL_OPTIMIZATION OFF)
    target_compile_options(${target} PRIVATE -fno-lto $<$<BOOL:${CAIRN_OPTIMIZE}>:-O2>)
    if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
        # Where -march allows it, GCC 12's vectoriser fuses a multiply and an add even with contraction off.
        target_compile_options(${target} PRIVATE -mno-avx512f -mno-fma -mno-fma4)
    endif()
    if(MINGW AND CMAKE_C_COMPILER_ID STREQUAL "GNU")
        # GCC spills AVX registers with aligned moves, but aligns a Windows stack to only 16 bytes.
        target_compile_options(${target} PRIVATE -Wa,-muse-unaligned-vector-move)
    endif()
endfunction()
