find_package(PkgConfig REQUIRED)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)

# Flags, messages and output files, which the other programs share.
add_library(cairn_command_line STATIC complain.c flags.c names.c output.c progress.c)
cairn_target_options(cairn_command_line)
target_compile_definitions(cairn_command_line PUBLIC _GNU_SOURCE)
target_link_libraries(cairn_command_line PUBLIC m)

add_executable(cairn_cli
    bake.c
    caveats.c
    cook.c
    diff.c
    main.c
    options.c
    profiling.c
    quality.c
    recording.c
    replaying.c
    run.c
    saving.c
    scale.c
    scale_plot.c
    scale_report.c
    state_csv.c
    structures.c
    summary.c
    tracing.c)
cairn_target_options(cairn_cli)
set_target_properties(cairn_cli PROPERTIES OUTPUT_NAME cairn)
target_link_libraries(cairn_cli PRIVATE cairn_command_line cairn_open PkgConfig::JANSSON)
