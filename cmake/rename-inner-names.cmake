# cmake -DARCHIVE=file -DPREFIX=text -DNM=llvm-nm -DOBJCOPY=llvm-objcopy -P rename-inner-names.cmake
# Puts the prefix before every global name of a COFF archive that is not public.
execute_process(COMMAND ${NM} --extern-only --defined-only --format=just-symbols ${ARCHIVE}
    OUTPUT_VARIABLE listing COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "[^\r\n]+" names "${listing}")
# The compiler's own names, for constants that the linker merges, start with other characters.
list(FILTER names INCLUDE REGEX "^[A-Za-z][A-Za-z0-9_]*$")
list(FILTER names EXCLUDE REGEX "^cairn_")
list(REMOVE_DUPLICATES names)
list(TRANSFORM names REPLACE ".+" "\\0 ${PREFIX}\\0\n")
file(WRITE ${ARCHIVE}.names ${names})

# .drectve would make a program that links the archive export Cairn's functions. .llvm_addrsig lists symbols by their
# places, which change.
execute_process(COMMAND ${OBJCOPY} --redefine-syms=${ARCHIVE}.names
    --remove-section=.drectve --remove-section=.llvm_addrsig ${ARCHIVE} COMMAND_ERROR_IS_FATAL ANY)
file(REMOVE ${ARCHIVE}.names)
