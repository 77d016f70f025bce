cairn_peer_bench(streamingbench
    SOURCES
    cooking.cpp
    main.cpp
    JOLT
    jolt_cooking.cpp
    jolt_start.cpp)
