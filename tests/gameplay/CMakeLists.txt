foreach(name vehicle effects)
    cairn_test(${name} SOURCES ${name}.c LIBRARIES cairn::cairn)
endforeach()
