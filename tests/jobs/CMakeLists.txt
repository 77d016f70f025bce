cairn_test(team SOURCES test_team.c LIBRARIES cairn_test_hosts LABELS threads)
cairn_test(pool SOURCES test_pool.c LIBRARIES cairn_test_hosts LABELS threads)

# Not labelled "threads": it counts them, and ThreadSanitizer starts one of its own.
if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND NOT CMAKE_CROSSCOMPILING)
    cairn_test(cores SOURCES test_cores.c LIBRARIES cairn_core)
    target_compile_definitions(test_cores PRIVATE _GNU_SOURCE)
endif()
