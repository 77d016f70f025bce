# The compiler settings that every target of the project shares. They follow a parent project's flags, and so win.

if(PROJECT_IS_TOP_LEVEL)
    set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endif()

# cairn_flags(TARGET FLAG...) adds flags, in GCC's spelling, at the very end of the target's command lines.
function(cairn_flags target)
    if(MSVC)
        list(TRANSFORM ARGN PREPEND /clang:)
    endif()
    set_property(TARGET ${target} APPEND PROPERTY CAIRN_FLAGS ${ARGN})
endfunction()

# A target's own options would not do for those: the options of whatever it links follow them, and link_libraries() links
# to every target. Only a source file's come later still. They name a property of the target, because targets share files.
function(cairn_give_flags_to_sources target)
    get_target_property(sources ${target} SOURCES)
    set_property(SOURCE ${sources} PROPERTY COMPILE_OPTIONS $<TARGET_PROPERTY:CAIRN_FLAGS>)
endfunction()

# Flags for x86-64 alone, which a universal macOS build must keep from its Arm half.
function(cairn_x86_flags target)
    if(cairn_cpus STREQUAL "x86_64")
        cairn_flags(${target} ${ARGN})
    elseif(x86_64 IN_LIST cairn_cpus)
        list(TRANSFORM ARGN PREPEND "-Xarch_x86_64;")
        cairn_flags(${target} ${ARGN})
    endif()
endfunction()

function(cairn_warnings target)
    cairn_flags(${target} -Wall -Wextra -Wshadow -Wconversion -Wno-sign-conversion -Wvla -Wundef)
    if(NOT MSVC)
        target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes -Wmissing-prototypes>)
    endif()
    if(MINGW)
        # Its isfinite() and isnan() warn about a branch that a double does not take.
        cairn_flags(${target} -Wno-float-conversion)
    elseif(WIN32)
        # In Microsoft's ABI every enum is signed, and its C library would have fopen() and the like replaced.
        cairn_flags(${target} -Wno-sign-compare)
        target_compile_definitions(${target} PRIVATE _CRT_SECURE_NO_WARNINGS)
    endif()
    if(CAIRN_WERROR)
        cairn_flags(${target} -Werror)
    elseif(NOT cairn_IS_TOP_LEVEL)
        # A parent's choice of warnings, or a newer compiler's, is no reason to stop its build.
        cairn_flags(${target} -Wno-error)
    endif()
endfunction()

# Every operation rounds once, as written. physics/base/exact_math.h refuses what it can see of anything else.
function(cairn_exact_math target)
    # A fused multiply-add rounds once instead of twice, so results would depend on the CPU. Contraction is turned off
    # first too, or Clang warns that -fno-fast-math overrides a parent's choice of it.
    cairn_flags(${target} -ffp-contract=off -fno-fast-math -ffp-contract=off -fno-math-errno)
    if(CMAKE_C_COMPILER_ID STREQUAL "GNU")
        cairn_flags(${target} -fno-single-precision-constant -DCAIRN_CONTRACTION_OFF) # GCC has no macro that says so
        cairn_x86_flags(${target} -mfpmath=sse)
        # Where GCC 12 packs scalar code into SIMD, it can drop the rounding of a double to a float and back.
        cairn_flags(${target} -fno-tree-slp-vectorize)
    endif()
endfunction()

function(cairn_target_options target)
    set_target_properties(${target} PROPERTIES C_STANDARD 17 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF)
    if(NOT wasm IN_LIST cairn_cpus)
        set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
    endif()
    cmake_language(EVAL CODE "cmake_language(DEFER CALL cairn_give_flags_to_sources ${target})") # once all are added
    cairn_exact_math(${target})
    cairn_warnings(${target})
    target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
    # A parent project's debug build is not a build for debugging Cairn, so it has to ask.
    target_compile_definitions(${target} PRIVATE
        $<$<OR:$<BOOL:${CAIRN_ASSERTIONS}>,$<AND:$<BOOL:${PROJECT_IS_TOP_LEVEL}>,$<CONFIG:Debug>>>:CAIRN_ASSERTIONS>)
    if(MINGW)
        target_compile_definitions(${target} PRIVATE __USE_MINGW_ANSI_STDIO=1)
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
    cairn_flags(${target} -fno-lto)
    if(CAIRN_OPTIMIZE)
        cairn_flags(${target} -O2)
        target_compile_options(${target} PRIVATE $<$<BOOL:${MSVC}>:/Ob2>) # its debug builds turn inlining off
    endif()
    # Where -march allows it, GCC 12's vectoriser fuses a multiply and an add even with contraction off.
    cairn_x86_flags(${target} -mno-avx512f -mno-fma -mno-fma4)
    if(MINGW AND CMAKE_C_COMPILER_ID STREQUAL "GNU")
        # GCC spills AVX registers with aligned moves, but aligns a Windows stack to only 16 bytes.
        cairn_flags(${target} -Wa,-muse-unaligned-vector-move)
    endif()
endfunction()
