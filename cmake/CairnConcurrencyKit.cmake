# Finds Concurrency Kit. Its archive is preferred: the few functions that Cairn calls are then linked into Cairn's own
# libraries, whose users need no copy of it.
find_path(CAIRN_CK_INCLUDE_DIR ck_ec.h DOC "Where Concurrency Kit's headers are")
find_library(CAIRN_CK_LIBRARY NAMES libck.a ck DOC "Concurrency Kit's library")
if(NOT CAIRN_CK_INCLUDE_DIR OR NOT CAIRN_CK_LIBRARY)
    message(FATAL_ERROR "Concurrency Kit was not found for this target. Do one of these:\n"
        " - install it: libck-dev on Debian and Ubuntu, ck-devel on Fedora;\n"
        " - add the prefix that holds it to CMAKE_PREFIX_PATH;\n"
        " - configure with -DCAIRN_USE_CK=OFF, to use the compiler's atomics. The results are the same.\n")
endif()

# Its licence asks that the notice at the top of the header go with any binary.
if(CAIRN_INSTALL)
    file(READ ${CAIRN_CK_INCLUDE_DIR}/ck_ec.h header)
    string(FIND "${header}" "*/" end)
    string(SUBSTRING "${header}" 0 ${end} notice)
    string(REGEX REPLACE "(^/|\n )\\* ?" "\n" notice "${notice}")
    file(WRITE ${PROJECT_BINARY_DIR}/LICENSE.ck "Cairn's libraries contain a part of Concurrency Kit.${notice}\n")
    install(FILES ${PROJECT_BINARY_DIR}/LICENSE.ck TYPE DOC)
endif()
