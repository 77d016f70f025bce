# Finds the glTF library's optional decoders. The top level includes this, because CMake wants C++ enabled above every
# program that links it, and because the installed package names what was found.
find_package(meshoptimizer CONFIG QUIET)
find_package(draco CONFIG QUIET)

if(meshoptimizer_FOUND)
    list(APPEND cairn_decoders meshoptimizer)
endif()
if(draco_FOUND)
    enable_language(CXX)
    list(APPEND cairn_decoders draco)
    # A C program that links the static library needs C++'s run-time library too.
    set(cairn_cxx_runtime ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
    list(FILTER cairn_cxx_runtime INCLUDE REGEX "c\\+\\+")
endif()

set(cairn_decoder_flags ${cairn_decoders} ${cairn_cxx_runtime})
list(TRANSFORM cairn_decoder_flags PREPEND -l)
list(JOIN cairn_decoder_flags " " cairn_decoder_flags)
message(STATUS "Decoders of compressed glTF meshes, out of meshoptimizer and draco: ${cairn_decoders}")
