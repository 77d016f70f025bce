cairn_peer_bench(characterbench SOURCES cairn_crowd.cpp main.cpp JOLT jolt_crowd.cpp)
