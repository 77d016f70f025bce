# These need only a C library, so they run on every platform. Programs stay beside the DLL.

add_executable(test_golden golden.c)
cairn_target_options(test_golden)
target_link_libraries(test_golden PRIVATE cairn_scenes)
add_test(NAME golden COMMAND test_golden hashes.txt WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})

if(NOT CAIRN_BUILD_PLATFORM_TESTS)
    return()
endif()

# The tests of a platform also insist on its kernels, so that a missing table cannot pass for an equal one.
if(TARGET cairn_kernels_neon)
    target_compile_definitions(test_golden PRIVATE REQUIRED_SIMD=CAIRN_SIMD_NEON)
elseif(CAIRN_AVX512_ON_AVX2)
    target_compile_definitions(test_golden PRIVATE REQUIRED_SIMD=CAIRN_SIMD_AVX512)
endif()

add_custom_target(platform_tests)
add_dependencies(platform_tests test_golden)
foreach(form static shared)
    if(TARGET cairn::${form})
        add_executable(test_stack_${form} ../package/stack.c)
        cairn_target_options(test_stack_${form})
        target_link_libraries(test_stack_${form} PRIVATE cairn::${form})
        add_test(NAME stack_${form} COMMAND test_stack_${form})
        add_dependencies(platform_tests test_stack_${form})
    endif()
endforeach()
