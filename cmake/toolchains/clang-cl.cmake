# Windows x64 with Microsoft's ABI, by clang-cl and lld-link, on a machine that has no Windows SDK. The headers and import
# libraries of Wine (libwine-dev) stand in for it, and tests run under Wine. On Windows, no toolchain file is needed.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR AMD64)
find_program(CMAKE_C_COMPILER clang-cl PATHS /usr/lib/llvm-14/bin REQUIRED)
set(CMAKE_C_COMPILER_TARGET x86_64-pc-windows-msvc)
unset(ENV{CMAKE_C_COMPILER_LAUNCHER}) # ccache 4.7 takes it for plain Clang, and misplaces its objects

# Wine has no stack cookies, run-time checks or manifest tool, and its libraries have other names than the defaults.
set(wine /usr/lib/x86_64-linux-gnu/wine/x86_64-windows)
set(CMAKE_C_FLAGS_INIT "-imsvc/usr/include/wine/wine/msvcrt -imsvc/usr/include/wine/wine/windows -D_UCRT /GS-")
set(CMAKE_C_STANDARD_LIBRARIES "${wine}/libucrtbase.a ${wine}/libwinecrt0.a ${wine}/libkernel32.a" CACHE STRING "")
set(CMAKE_EXE_LINKER_FLAGS_INIT "/nodefaultlib /manifest:no")
set(CMAKE_SHARED_LINKER_FLAGS_INIT "/nodefaultlib /manifest:no /entry:DllMainCRTStartup")
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)

find_program(CAIRN_WINE NAMES wine64 wine PATHS /usr/lib/wine)
set(CMAKE_CROSSCOMPILING_EMULATOR ${CAIRN_WINE})
