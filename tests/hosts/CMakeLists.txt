add_library(cairn_test_hosts STATIC hosts.c)
cairn_target_options(cairn_test_hosts)
target_link_libraries(cairn_test_hosts PUBLIC cairn_core PkgConfig::CMOCKA)
