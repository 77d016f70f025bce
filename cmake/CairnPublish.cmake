# Turns object libraries into what users link: a static and a shared library whose only global names are cairn_*.

get_filename_component(compiler_folder ${CMAKE_C_COMPILER} DIRECTORY)

# An archive's members reach each other through global names, which could clash with an engine's. So they are linked
# into one object, whose inner names are then made local. Microsoft's linkers cannot do that, so there the names get a
# prefix. No tool does either to a WebAssembly object.
function(cairn_static_library target objects archives)
    set(joined ${CMAKE_CURRENT_BINARY_DIR}/${target}$<CONFIG>${CMAKE_C_OUTPUT_EXTENSION})
    if(CMAKE_SYSTEM_NAME STREQUAL "Darwin" AND NOT XCODE)
        separate_arguments(flags UNIX_COMMAND "${CMAKE_C_COMPILER_ARG1}")
        foreach(architecture ${CMAKE_OSX_ARCHITECTURES})
            list(APPEND flags -arch ${architecture})
        endforeach()
        if(CMAKE_OSX_DEPLOYMENT_TARGET)
            list(APPEND flags -mmacosx-version-min=${CMAKE_OSX_DEPLOYMENT_TARGET})
        endif()
        # This linker makes hidden names local by itself.
        set(join COMMAND ${CMAKE_C_COMPILER} ${flags} -r -nostdlib ${objects} -o ${joined})
    elseif(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF" OR MINGW)
        # On Windows, .drectve would make a program that links the archive export Cairn's functions.
        # Without their groups, a linker cannot drop C++'s inline functions for a program's copies, which are out of reach.
        set(join COMMAND ${CMAKE_LINKER} -r ${objects} ${archives} -o ${joined}
            COMMAND ${CMAKE_OBJCOPY} --wildcard --keep-global-symbol=cairn_* --remove-section=.drectve
                --remove-section=.group ${joined})
    else()
        add_library(${target} STATIC ${objects})
        target_link_libraries(${target} PRIVATE ${archives})
        if(WIN32)
            find_program(CAIRN_LLVM_NM llvm-nm HINTS ${compiler_folder} REQUIRED)
            find_program(CAIRN_LLVM_OBJCOPY llvm-objcopy HINTS ${compiler_folder} REQUIRED)
            add_custom_command(TARGET ${target} POST_BUILD VERBATIM
                COMMAND ${CMAKE_COMMAND} -DARCHIVE=$<TARGET_FILE:${target}> -DPREFIX=${target}. -DNM=${CAIRN_LLVM_NM}
                    -DOBJCOPY=${CAIRN_LLVM_OBJCOPY} -P ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/rename-inner-names.cmake)
        endif()
        return()
    endif()
    add_custom_command(OUTPUT ${joined} ${join} DEPENDS ${objects} ${ARGN} VERBATIM COMMAND_EXPAND_LISTS
        COMMENT "Joining the objects of ${target}")
    add_library(${target} STATIC ${joined})
    set_target_properties(${target} PROPERTIES LINKER_LANGUAGE C)
endfunction()

# MinGW's import library is in a form of its own. This writes FILE.lib, in Microsoft's, beside it.
function(cairn_microsoft_import_library target file)
    find_program(CAIRN_LLVM_DLLTOOL llvm-dlltool HINTS ${compiler_folder})
    if(NOT CAIRN_LLVM_DLLTOOL)
        message(STATUS "Without llvm-dlltool, Cairn's package will have no ${file}.lib for Visual Studio")
        return()
    endif()
    set(stem ${CMAKE_CURRENT_BINARY_DIR}/${file})
    set(machine $<IF:$<STREQUAL:${cairn_cpus},aarch64>,arm64,i386:x86-64>)
    target_link_options(${target} PRIVATE LINKER:--output-def,${stem}.def)
    add_custom_command(TARGET ${target} POST_BUILD VERBATIM
        COMMAND ${CAIRN_LLVM_DLLTOOL} -m ${machine} -D $<TARGET_FILE_NAME:${target}> -d ${stem}.def -l ${stem}.lib)
    if(CAIRN_INSTALL)
        install(FILES ${stem}.lib TYPE LIB)
    endif()
endfunction()

# Has an installed program or library look for others at a path from its own folder.
function(cairn_run_time_path target path)
    set(origin $ORIGIN)
    if(APPLE)
        set(origin @loader_path)
    endif()
    set_property(TARGET ${target} APPEND PROPERTY INSTALL_RPATH ${origin}${path})
endfunction()

function(cairn_shared_library target file objects archives)
    add_library(${target} SHARED ${objects})
    # A minor release may make a public struct larger, so an older program must not load it.
    set_target_properties(${target} PROPERTIES
        VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
    cairn_run_time_path(${target} "")
    if(archives)
        target_link_libraries(${target} PRIVATE ${archives})
        target_link_options(${target} PRIVATE LINKER:--exclude-libs,ALL)
    endif()
    if(MINGW)
        target_link_options(${target} PRIVATE -static-libgcc)
        cairn_microsoft_import_library(${target} ${file})
    endif()
endfunction()

# cairn_publish(NAME FILE file ALIAS alias [PREFIX prefix] OBJECTS ... [USES name] [ARCHIVES ...] [LINKS ...]) adds
#   NAME_static   cairn::PREFIXstatic
#   NAME_shared   cairn::PREFIXshared, where the platform has shared libraries
#   NAME_default  cairn::ALIAS: the shared one if BUILD_SHARED_LIBS is on, or else the static one
#   NAME_core     the same code with its inner names in reach. It stands in for the others in a build that has tests or
#                 benchmarks, which need those names and must not get the code twice.
# ARCHIVES are static libraries whose code goes into these, so that users do not need them as they do LINKS.
function(cairn_publish name)
    cmake_parse_arguments(PARSE_ARGV 1 ARG "" "FILE;ALIAS;PREFIX;USES" "OBJECTS;ARCHIVES;LINKS")
    list(TRANSFORM ARG_OBJECTS REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE objects)

    add_library(${name}_core STATIC EXCLUDE_FROM_ALL ${objects})
    target_link_libraries(${name}_core PRIVATE ${ARG_ARCHIVES})
    cairn_static_library(${name}_static "${objects}" "${ARG_ARCHIVES}" ${ARG_OBJECTS})
    set(forms static)
    get_property(has_shared GLOBAL PROPERTY TARGET_SUPPORTS_SHARED_LIBS)
    if(has_shared)
        cairn_shared_library(${name}_shared ${ARG_FILE} "${objects}" "${ARG_ARCHIVES}")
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
    if(WIN32 AND NOT MINGW)
        set_target_properties(${name}_static PROPERTIES OUTPUT_NAME ${ARG_FILE}-static) # FILE.lib imports the DLL
    endif()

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
