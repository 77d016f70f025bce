# macOS 11 and later, by zig, which brings the system's headers and a linker. CMAKE_SYSTEM_PROCESSOR is x86_64 or aarch64.
# On a Mac, no toolchain file is needed.
set(CMAKE_SYSTEM_NAME Darwin)
set(CMAKE_TRY_COMPILE_PLATFORM_VARIABLES CMAKE_SYSTEM_PROCESSOR CAIRN_ZIG)
find_program(CAIRN_ZIG zig HINTS ${CMAKE_CURRENT_LIST_DIR}/../../build/tools/zig/bin REQUIRED)
set(CMAKE_C_COMPILER ${CAIRN_ZIG} cc -target ${CMAKE_SYSTEM_PROCESSOR}-macos.11.0)
set(CMAKE_C_FLAGS_INIT -g0) # zig writes debug information unless told not to
find_program(CMAKE_AR llvm-ar REQUIRED)
find_program(CMAKE_RANLIB llvm-ranlib REQUIRED)
find_program(CMAKE_INSTALL_NAME_TOOL NAMES llvm-install-name-tool llvm-install-name-tool-14 REQUIRED)
set(CMAKE_OSX_SYSROOT "" CACHE PATH "")

# CMake would learn this from a linker option that zig lacks.
set(CMAKE_C_ABI_COMPILED ON)
set(CMAKE_C_SIZEOF_DATA_PTR 8)
set(CMAKE_USER_MAKE_RULES_OVERRIDE ${CMAKE_CURRENT_LIST_DIR}/macos-rules.cmake)
