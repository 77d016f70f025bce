# Doxygen's input filter: marks a header's plain comments as documentation, and keeps every line in its place.
#
# The first comment describes the file. Any other describes each declaration from there to the next blank line, or, in
# a struct or an enum, the next member. One that follows code describes that line.

function escape(text) {
    gsub(/[\\@]/, "\\\\&", text)
    return text
}

function comment_text(line) {
    sub(/ *\*\/ *$/, "", line)
    sub(/^ *(\/\*|\/\/|\*) ?/, "", line)
    return escape(line)
}

function print_file_comment(text) {
    # A word in a column of its own heads a paragraph, whose further lines are not code for being indented.
    if (text ~ /^[A-Z][a-z]+  +[^ ]/)
        in_column = sub(/^[A-Za-z]+/, "<p><b>&.</b>", text)
    if (in_column)
        sub(/^ +/, "", text)
    print (NR == 1 ? "/// @file " FILENAME " @brief " : "/// ") text
}

in_block || /^ *(\/\*|\/\/)/ {
    text = comment_text($0)
    in_block = (in_block || /^ *\/\*/) && !/\*\/ *$/
    if (!seen_code) {
        print_file_comment(text)
        next
    }
    if (!in_comment)
        comment = ""
    comment = comment (text == "" ? "<p>" : text " ")
    in_comment = 1
    print ""
    next
}

{ seen_code = 1; in_comment = 0 }

/^ *$/ { comment = "" }

{
    line = $0
    if (match(line, / (\/\*|\/\/) /))
        line = substr(line, 1, RSTART) "/**< " comment_text(substr(line, RSTART)) " */"
    is_member = line ~ /^ / && !in_declaration
    starts_declaration = line ~ /^[A-Za-z]/ || line ~ /^#define/
    if (comment != "" && (starts_declaration || is_member))
        line = "/** " comment "*/ " line
    # A comment above a struct, an enum or a function is not about what stands inside.
    if (is_member || $0 ~ /\{ *$/)
        comment = ""
    in_declaration = (starts_declaration || in_declaration) && $0 ~ /[,(\\] *$/
    print line
}
