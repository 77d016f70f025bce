cairn_peer_bench(vehiclebench SOURCES cairn_race.cpp main.cpp JOLT jolt_race.cpp)
