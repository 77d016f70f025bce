cairn_test(profile SOURCES test_profile.c LIBRARIES cairn_core)
