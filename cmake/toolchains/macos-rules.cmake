# CMake uses @rpath only once it has asked the Mac for its version. It reads this after its own rules.
set(CMAKE_SHARED_LIBRARY_RUNTIME_C_FLAG -Wl,-rpath,)
