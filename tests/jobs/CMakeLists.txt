cairn_test(team SOURCES test_team.c LIBRARIES cairn_test_hosts LABELS threads)
