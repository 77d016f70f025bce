#!/usr/bin/env bash
# Run the linters: includes, shell, javascript and c, or those named. After `c`, paths pick the files.
source "$(dirname "$0")/lib/setup.sh"
cd "$root"

# may_include FOLDER PATTERN: the folder's files include no file of the project outside the pattern.
may_include() {
    local folder=$1 pattern=$2
    if project_files "$folder/*.[ch]" "$folder/*.[ch]pp" |
        xargs grep -HnE '^\s*#\s*include\s*("|<(cairn/|pebble|ck_))' | grep -vE "include\s*[\"<]($pattern)"; then
        echo "$folder may not include the above" >&2
        return 1
    fi
}

# No folder of physics/ or runtime/ includes one that includes it, however indirectly. A folder named wide counts with
# its parent. tsort names the folders of any loop.
lint_cycles() {
    project_files 'physics/*.[ch]' 'runtime/*.[ch]' 'runtime/*.[ch]pp' | xargs grep -HE '^\s*#\s*include\s*"' |
        sed -E 's|/wide/|/|g; s|/[^/:]*:.*include\s*"(.*)/[^/]*".*| \1|' | sort -u | tsort >/dev/null
}

# Prints the lines that name a builtin or an attribute in the core, outside physics/base and the public headers.
lint_builtins() {
    if project_files 'physics/*.[ch]' 'runtime/*.[ch]' | grep -vE '^(physics/(base|pebble)|runtime/(include|tools))/' |
        xargs grep -HnE '__builtin|__attribute__|__asm__|__atomic|_Pragma'; then
        echo "These belong in a header of physics/base" >&2
        return 1
    fi
}

lint_includes() {
    lint_cycles
    lint_builtins
    may_include jobs 'jobs/|ck_'
    may_include physics 'physics/|pebble\.h'
    may_include physics/pebble 'physics/pebble/|pebble\.h'
    may_include runtime 'runtime/|physics/|jobs/|cairn/'
    may_include runtime/include cairn/
    may_include runtime/tools/gltf 'runtime/tools/gltf/|physics/base/|cairn/'
}

lint_shell() {
    need_packages shellcheck
    project_files '*.sh' dev .ci/run | xargs shellcheck --external-sources --source-path=SCRIPTDIR --source-path=.
}

lint_javascript() {
    need_node_packages
    tests/node_modules/.bin/eslint --config tests/eslint.config.js .
    tests/node_modules/.bin/tsc --project tests
}

lint_c() {
    local options=()
    need_viewer_packages
    need_packages clang clang-tidy libbenchmark-dev libbullet-dev libchipmunk-dev libbox2d-dev
    command -v node >/dev/null || need_packages nodejs
    if command -v micromamba >/dev/null; then
        need_jolt
        need_trace_packages
        options=(-DJolt_DIR="$root/build/jolt/lib/cmake/Jolt")
    fi
    cmake --preset lint "${options[@]}" >/dev/null
    (($#)) || set -- '*.c' '*.cpp'
    project_files "$@" | node scripts/lib/tidy-commands.mjs build/lint |
        xargs -r -P "$cores" -n 4 clang-tidy --quiet -p build/lint/tidy 2> >(grep -v ' generated\.$' >&2)
}

(($#)) || set -- includes shell javascript c
while (($#)); do
    case $1 in
    includes) lint_includes ;;
    shell) lint_shell ;;
    javascript) lint_javascript ;;
    c)
        lint_c "${@:2}"
        break
        ;;
    *) fail_usage "./dev lint [includes] [shell] [javascript] [c [PATH...]]" ;;
    esac
    shift
done
