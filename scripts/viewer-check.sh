#!/usr/bin/env bash
# Drive the viewer on a virtual display with real mouse and key events, and check its pictures.
source "$(dirname "$0")/lib/setup.sh"

need_viewer_packages
need_packages xvfb xdotool libgl1-mesa-dri libglx-mesa0 imagemagick
build release cairn_view cairn_cli write_yard
view=$root/build/release/cairn-view
work=$(mktemp -d)
server='' viewer=''
trap 'kill $viewer $server 2>/dev/null || true; wait; rm -rf "$work"' EXIT
cd "$work"

fail() {
    echo "viewer-check: $*" >&2
    exit 1
}

# holds CONDITION MESSAGE, where the condition is arithmetic on real numbers.
holds() {
    awk "BEGIN { exit !($1) }" || fail "$2 ($1)"
}

# eventually MESSAGE COMMAND... tries for a minute, since software OpenGL can be slow.
eventually() {
    local message=$1 deadline=$((SECONDS + 60))
    shift
    until "$@"; do
        ((SECONDS < deadline)) || fail "$message"
        sleep 0.05
    done
}

# refuses STATUS WORDS ARGUMENTS...
refuses() {
    local status=0
    env -u DISPLAY -u WAYLAND_DISPLAY "$view" "${@:3}" 2>error.txt || status=$?
    [[ $status == "$1" && $(<error.txt) == *"$2"* && $(wc -l <error.txt) == 1 ]] ||
        fail "cairn-view ${*:3} gave status $status and: $(<error.txt)"
}

start_viewer() {
    : >log.txt
    "$view" "$@" --width 640 --height 400 --no-antialiasing >>log.txt &
    viewer=$!
    eventually "no window opened" find_window
    xdotool windowmove "$window" 0 0 mousemove 630 10 windowfocus "$window"
}

find_window() {
    window=$(xdotool search --onlyvisible --name '^Cairn$')
}

stop_viewer() {
    xdotool key Escape
    wait "$viewer" || fail "the viewer ended with status $?"
    viewer=''
}

has_logged() {
    (($(wc -l <log.txt) >= $1))
}

# Presses F12, and sets `picture`, `step`, `hash`, `bodies`, the picked body's `x`, `y` and `z`, and `line`.
snap() {
    local lines
    lines=$(wc -l <log.txt)
    xdotool key F12
    eventually "F12 saved no picture" has_logged $((lines + 1))
    line=$(tail -n 1 log.txt)
    read -r picture _ step _ hash bodies _ _ _ _ x y z _ <<<"${line//[:,;]/ }"
}

has_reached() {
    snap
    ((step >= $1))
}

run_steps() {
    snap
    eventually "the scene does not run" has_reached $((step + $1))
}

has_landed() {
    snap
    awk "BEGIN { exit !($y < 0.6) }"
}

# Sets `middle_x`, `middle_y` and `size` to those of the orange patch in a picture: the bodies that are awake.
find_orange() {
    local height left top
    IFS='x+' read -r size height left top < <(convert "$1" -channel R,B -separate +channel -compose MinusSrc \
        -composite -threshold 25% -format '%@\n' info:)
    middle_x=$((left + size / 2)) middle_y=$((top + height / 2))
}

# The share of pixels that differ between two pictures.
difference() {
    convert "$1" "$2" -compose Difference -composite -threshold 4% -separate -evaluate-sequence max \
        -format '%[fx:mean]' info:
}

check_bad_input() {
    refuses 1 'no display' tower:1
    refuses 1 'no display' tower:1 --screenshot never.png
    refuses 1 'missing/out.png' tower:1 --screenshot missing/out.png
    refuses 1 'no such file' nonsense
    refuses 1 'size must be' tower:0
    refuses 2 '"sparkles"' --show shapes,sparkles
    refuses 2 '--threads' --threads 0
    [[ $(ls -A) == error.txt ]] || fail "a failed run left files behind"
}

check_screenshots() {
    local shot=("$view" chain --steps 20 --width 400 --height 300 --no-panel --no-timeline --no-antialiasing) option
    "${shot[@]}" --screenshot plain.png
    [[ $(identify -format '%m %wx%h' plain.png) == 'PNG 400x300' ]] || fail "the screenshot has the wrong size"
    "${shot[@]}" --threads 1 --simd scalar --screenshot other.png
    cmp -s plain.png other.png || fail "threads or SIMD changed the picture"
    for option in --color=island --show=shapes,joints; do
        "${shot[@]}" "$option" --screenshot other.png
        holds "$(difference plain.png other.png) > 0.001" "$option changed nothing"
    done
    shot=("$view" tower:1 --width 400 --height 300 --no-panel --no-timeline --distance 5)
    "${shot[@]}" --screenshot plain.png
    "${shot[@]}" --no-shadows --screenshot other.png
    holds "$(difference plain.png other.png) > 0.005" "the cube casts no shadow"
}

# The camera looks along -Z from 10 m, so on the cube's near face a metre is 400 / (2 * 0.38 * 9.5) = 55.4 pixels.
# The middle of that face is pulled to (3, 2.5, 0.5), and the cube's centre swings half a metre from there.
check_dragging() {
    start_viewer tower:1 --paused --no-sleep --color sleep --no-panel --no-timeline \
        --target 0,0.5,0 --distance 10 --yaw 0 --pitch 0
    snap
    local first_hash=$hash first_picture=$picture
    find_orange "$picture"
    holds "($middle_x - 320)^2 + ($middle_y - 200)^2 < 9 && ($size - 55)^2 < 9" "the cube is not where it stands"

    xdotool key p mousemove 320 200 mousedown 1 mousemove 400 150 mousemove 486 89
    run_steps 90
    holds "(sqrt(($x - 3)^2 + ($y - 2.5)^2 + ($z - 0.5)^2) - 0.5)^2 < 0.1^2" "the cube did not follow the mouse"
    find_orange "$picture"
    holds "($middle_x - 320 - 526 * $x / (10 - ($z)))^2 + ($middle_y - 200 + 526 * ($y - 0.5) / (10 - ($z)))^2 < 10^2" \
        "the cube is not drawn where it is"

    xdotool mouseup 1
    eventually "the cube did not fall when it was let go" has_landed

    xdotool key b key p
    snap
    ((bodies == 3)) || fail "B threw no ball"
    local last_step=$step last_hash
    xdotool key period
    snap
    ((step == last_step + 1)) || fail "a single step went from $last_step to $step"
    xdotool key period key comma
    last_hash=$hash
    snap
    [[ $hash == "$last_hash" ]] || fail "a step back did not undo a step"
    xdotool key Home
    snap
    [[ $step == 0 && $hash == "$first_hash" ]] || fail "the rewind did not reach the start"
    cmp -s "$first_picture" "$picture" || fail "the start looks different after a rewind"

    xdotool mousemove 100 50 mousedown 3 mousemove 300 100 mouseup 3 click 4
    snap
    [[ $line == *'--distance=8.800 --yaw=-90.0 --pitch=22.5' ]] || fail "the camera did not orbit and zoom: $line"
    stop_viewer
}

# The cursor is on the wall of the ground floor, under a window.
check_shooting() {
    local look=(building:1 --paused --no-panel --no-timeline --no-shadows --target "2.4,0.5,4.8" --distance 20 --yaw 0 --pitch 5)
    start_viewer "${look[@]}"
    xdotool mousemove 320 200 key x
    snap
    ((bodies > 4)) || fail "X broke nothing off the building"
    xdotool key r key b key p
    run_steps 60
    ((bodies > 4)) || fail "the ball broke nothing off the building"
    stop_viewer
}

has_driven() {
    snap
    [[ $line =~ --target=[^,]*,[^,]*,-([0-9]+) ]] && ((BASH_REMATCH[1] >= 2))
}

# The panel samples the mouse once a frame, so each half of a click waits for one.
click() {
    local action
    for action in "mousemove $1 $2" "mousedown 1" "mouseup 1"; do
        xdotool - <<<"$action"
        snap
    done
    snap
}

check_panel_and_driving() {
    start_viewer vehicle --paused --no-shadows
    click 158 83
    ((step > 0)) || fail "the Step button took no step"
    click 40 83
    xdotool keydown w
    eventually "the car does not drive" has_driven
    xdotool keyup w

    click 235 20
    click 260 200 # "anvil", in the list of scenes
    ((bodies == 5)) || fail "the list of scenes opened one of $bodies bodies"
    stop_viewer
}

# Sets `recorded` to the step of the recording.
snap_recording() {
    snap
    [[ $line =~ recorded\ step\ ([0-9]+) ]] || fail "no recording is open: $line"
    recorded=${BASH_REMATCH[1]}
}

is_between() {
    snap_recording
    ((recorded >= $1 && recorded <= $2))
}

# What `cairn replay` says of the yard: replay_key KEY [OPTIONS].
replay_key() {
    "$root/build/release/cairn" replay yard.rec --json "${@:2}" | sed -nE "s/.*\"$1\": *\"?([0-9a-f]+).*/\1/p"
}

arrives_at() {
    eventually "$2 did not lead to step $1" is_between "$1" "$1"
    [[ $hash == "$(replay_key state_hash --steps "$1")" ]] || fail "step $1 has another hash than in \`cairn replay\`"
}

check_recording_files() {
    local shot=(--width 400 --height 300 --no-panel --no-timeline --no-antialiasing --screenshot)
    refuses 2 'would change the motion' yard.rec --no-sleep
    LC_ALL=C sed s/velocity/velocitx/ yard.rec >bad.rec
    refuses 1 'corrupt' bad.rec
    head -c "$(($(wc -c <yard.rec) / 2))" yard.rec >cut.rec
    [[ $("$view" cut.rec --steps 70 "${shot[@]}" plain.png) == *'cut short after step'* ]] ||
        fail "nothing says that a recording is cut short"
    "$view" yard.rec --steps 70 --no-queries "${shot[@]}" other.png
    holds "$(difference plain.png other.png) > 0.005" "the queries are not drawn"
}

# The scene has x from 272 to 480 and y up to 292, with the barrel in its middle. The plot runs from x = 284 to 468.
check_recording() {
    start_viewer yard.rec --paused --no-timeline --no-shadows --target 0,0.6,0 --distance 16 --yaw 0 --pitch 10
    xdotool key m
    arrives_at 40 "M"
    click 376 146
    [[ $line == *'body 1 at '*'13 queries, 1 contacts, 1 joints, calls before 61 steps, name "barrel"'* ]] ||
        fail "a click did not pick the barrel: $line"
    click 304 146
    [[ $line == *'0 joints, calls before 0 steps, name "crate %s ##1 ?[31m"'* ]] || fail "a name is not text: $line"

    click 315 312
    arrives_at "$(replay_key slowest_step)" "the button for the slowest step"
    click 400 312
    click 400 340
    arrives_at 40 "the list of markers"
    xdotool mousemove 440 360
    snap
    xdotool mousedown 1
    eventually "a press on the plot did not seek" is_between 254 257
    xdotool mousemove 330 360
    eventually "a drag over the plot did not scrub" is_between 75 78
    xdotool mouseup 1 key comma
    arrives_at $((recorded - 1)) "a step back"

    xdotool key b key p
    eventually "the recording does not play" is_between 90 300
    xdotool key End
    arrives_at 300 "End"
    xdotool key period key Home
    eventually "Home did not lead to the start" is_between 0 0
    stop_viewer
}

check_bad_input
"$root/build/release/write_yard" yard.rec
Xvfb -displayfd 3 -screen 0 800x600x24 -nolisten tcp -noreset 3>display.txt 2>/dev/null &
server=$!
eventually "Xvfb did not start" test -s display.txt
DISPLAY=:$(<display.txt)
export DISPLAY
check_screenshots
check_dragging
check_shooting
check_panel_and_driving
check_recording_files
check_recording
echo "The viewer passed its checks."
