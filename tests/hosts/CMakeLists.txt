add_library(cairn_test_hosts STATIC hosts.c worlds.c)
cairn_target_options(cairn_test_hosts)
target_link_libraries(cairn_test_hosts PUBLIC cairn_scenes cairn_core PkgConfig::CMOCKA)

cairn_test(hosts SOURCES test_hosts.c LIBRARIES cairn_test_hosts LABELS threads)
cairn_test(thread_faults SOURCES test_thread_faults.c LIBRARIES cairn_test_hosts LABELS threads)

# Not labelled "threads": ThreadSanitizer cannot see how the packaged oneTBB synchronises.
if(NOT CMAKE_CROSSCOMPILING)
    enable_language(CXX)
    find_package(TBB REQUIRED)
    cairn_test(tbb SOURCES test_tbb.cpp LIBRARIES cairn_test_hosts TBB::tbb)
    set_target_properties(test_tbb PROPERTIES CXX_STANDARD 11 CXX_EXTENSIONS OFF)
endif()
