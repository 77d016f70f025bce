# Compiles every C block of the docs. A whole program is also run; statements are put into a function, and
# surroundings.h declares what they take for granted.
file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md
    ${PROJECT_SOURCE_DIR}/tests/compatibility/manual.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${pages})

foreach(page ${pages})
    get_filename_component(topic ${page} NAME_WE)
    file(READ ${page} text)
    set(number 0)
    while(text MATCHES "\n```c\n([^`]*)```(.*)$")
        set(code "${CMAKE_MATCH_1}")
        set(text "${CMAKE_MATCH_2}")
        math(EXPR number "${number} + 1")
        set(source ${CMAKE_CURRENT_BINARY_DIR}/${topic}-${number}.c)
        if(NOT code MATCHES "\n{\n")
            set(code "int snippet(void)\n{\n${code}return 0;\n}\n")
        endif()
        if(NOT code MATCHES "#include")
            set(code "#include \"tests/docs/surroundings.h\"\n${code}")
        endif()
        file(GENERATE OUTPUT ${source} CONTENT "${code}")
        if(code MATCHES "int main\\(")
            cairn_test(docs_${topic} SOURCES ${source} LIBRARIES cairn::cairn)
        else()
            list(APPEND snippets ${source})
        endif()
    endwhile()
endforeach()

add_library(doc_snippets OBJECT ${snippets})
target_include_directories(doc_snippets PRIVATE
    ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/runtime/include ${PROJECT_SOURCE_DIR}/physics/pebble/include)
target_compile_options(doc_snippets PRIVATE
    -Werror=implicit-function-declaration -Werror=incompatible-pointer-types -Werror=int-conversion)
