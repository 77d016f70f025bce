# Turns object libraries into what users link: a static and a shared library whose only global names are cairn_*.

# An archive's members reach each other through global names, which could clash with an engine's. So they are linked
# into one object, whose inner names are then made local. No tool does that to a WebAssembly object.
function(cairn_static_library target objects)
    if(NOT CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF" AND NOT MINGW)
        add_library(${target} STATIC ${objects})
        return()
    endif()
    set(joined ${CMAKE_CURRENT_BINARY_DIR}/${target}$<CONFIG>${CMAKE_C_OUTPUT_EXTENSION})
    # On Windows, .drectve would make a program that links the archive export Cairn's functions.
    # Without their groups, a linker cannot drop C++'s inline functions for a program's copies, which are out of reach.
    add_custom_command(OUTPUT ${joined} DEPENDS ${objects} ${ARGN} VERBATIM COMMAND_EXPAND_LISTS
        COMMENT "Joining the objects of ${target}"
        COMMAND ${CMAKE_LINKER} -r ${objects} -o ${joined}
        COMMAND ${CMAKE_OBJCOPY} --wildcard --keep-global-symbol=cairn_* --remove-section=.drectve
            --remove-section=.group ${joined})
    add_library(${target} STATIC ${joined})
    set_target_properties(${target} PROPERTIES LINKER_LANGUAGE C)
endfunction()

# cairn_publish(NAME FILE file ALIAS alias [PREFIX prefix] OBJECTS ... [USES name] [LINKS ...]) adds
#   NAME_static   cairn::PREFIXstatic
#   NAME_shared   cairn::PREFIXshared, where the platform has shared libraries
#   NAME_default  cairn::ALIAS: the shared one if BUILD_SHARED_LIBS is on, or else the static one
#   NAME_core     the same code with its inner names in reach. It stands in for the others in a build that has tests or
#                 benchmarks, which need those names and must not get the code twice.
function(cairn_publish name)
    cmake_parse_arguments(PARSE_ARGV 1 ARG "" "FILE;ALIAS;PREFIX;USES" "OBJECTS;LINKS")
    list(TRANSFORM ARG_OBJECTS REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE objects)

    add_library(${name}_core STATIC EXCLUDE_FROM_ALL ${objects})
    cairn_static_library(${name}_static "${objects}" ${ARG_OBJECTS})
    set(forms static)
    get_property(has_shared GLOBAL PROPERTY TARGET_SUPPORTS_SHARED_LIBS)
    if(has_shared)
        add_library(${name}_shared SHARED ${objects})
        # A minor release may make a public struct larger, so an older program must not load it.
        set_target_properties(${name}_shared PROPERTIES INSTALL_RPATH $ORIGIN
            VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
        target_link_options(${name}_shared PRIVATE $<$<BOOL:${MINGW}>:-static-libgcc>)
        list(APPEND forms shared)
    endif()

    foreach(form core ${forms})
        target_include_directories(${name}_${form} INTERFACE
            $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/runtime/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
        target_link_libraries(${name}_${form} PRIVATE ${ARG_LINKS})
        if(ARG_USES)
            target_link_libraries(${name}_${form} PUBLIC ${ARG_USES}_${form})
        endif()
    endforeach()
    foreach(form ${forms})
        set_target_properties(${name}_${form} PROPERTIES OUTPUT_NAME ${ARG_FILE} EXPORT_NAME ${ARG_PREFIX}${form})
        add_library(cairn::${ARG_PREFIX}${form} ALIAS ${name}_${form})
        if(CAIRN_INSTALL)
            install(TARGETS ${name}_${form} EXPORT cairn-targets)
        else()
            set_target_properties(${name}_${form} PROPERTIES EXCLUDE_FROM_ALL ON)
        endif()
    endforeach()

    set(installed ${name}_static)
    if(BUILD_SHARED_LIBS AND has_shared)
        set(installed ${name}_shared)
    endif()
    set(built ${installed})
    if(CAIRN_BUILD_TESTS OR CAIRN_BUILD_BENCH)
        set(built ${name}_core)
    endif()
    add_library(${name}_default INTERFACE)
    add_library(cairn::${ARG_ALIAS} ALIAS ${name}_default)
    set_target_properties(${name}_default PROPERTIES EXPORT_NAME ${ARG_ALIAS})
    target_link_libraries(${name}_default INTERFACE $<BUILD_INTERFACE:${built}> $<INSTALL_INTERFACE:${installed}>)
    if(CAIRN_INSTALL)
        install(TARGETS ${name}_default EXPORT cairn-targets)
    endif()
endfunction()

# Adds an object library for cairn_publish().
function(cairn_add_objects name)
    add_library(${name} OBJECT ${ARGN})
    cairn_library_options(${name})
    set_target_properties(${name} PROPERTIES C_VISIBILITY_PRESET hidden)
    target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/runtime/include)
    target_compile_definitions(${name} PRIVATE $<$<BOOL:${WIN32}>:CAIRN_BUILDING_DLL>)
endfunction()
