# The examples of release 1.0 that have been rewritten since. They must keep working as they are, so never edit them.
# tests/docs compiles the code of that release's manual, which is in manual.md.
foreach(name character ragdoll vehicle)
    cairn_test(compatible_${name} SOURCES ${name}.c LIBRARIES cairn::cairn)
endforeach()
