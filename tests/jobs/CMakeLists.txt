cairn_test(team SOURCES test_team.c LIBRARIES cairn_test_hosts LABELS threads)
cairn_test(pool SOURCES test_pool.c LIBRARIES cairn_test_hosts LABELS threads)
