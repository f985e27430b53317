# shellcheck shell=bash
# What the fleet tests share. They need root on Debian, and install what they use.
#
#   SPROUTS_PROGRAMS  a folder with the three programs under test (default: builds target/release)
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
# shellcheck source=scripts/prepare.sh
source "$root/scripts/prepare.sh"

work=$(mktemp -d)
daemons=()
checks=0

# A test that starts more than daemons redefines this.
tear_down() { :; }

finish() {
    local status=$? daemon
    set +e
    tear_down
    for daemon in "${daemons[@]}"; do
        kill "$daemon" 2>/dev/null
        wait "$daemon"
    done
    if ((status == 0)); then
        rm -rf "$work"
        echo "$checks passed, 0 failed"
    else
        echo "The logs are in $work"
        echo "$checks passed, 1 failed"
    fi
    exit "$status"
}
trap finish EXIT

# Sets `programs` to the folder of the programs under test.
find_programs() {
    programs=${SPROUTS_PROGRAMS:-${CARGO_TARGET_DIR:-$root/target}/release}
    [[ -n ${SPROUTS_PROGRAMS:-} ]] || "$root/run" --version >&2
    programs=$(realpath "$programs")
}

# need PROGRAM PACKAGE...: installs the packages if the program is absent.
need() { have "$1" || install_packages "${@:2}"; }

# bare_image TAG: makes an image of this Debian's base system, so that nothing is pulled.
bare_image() {
    need debootstrap debootstrap
    debootstrap --variant=minbase "$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)" "$work/base" &&
        tar -C "$work/base" -c . | docker import - "$1"
}

# daemon NAME COMMAND...: runs it until the test ends. The last started is the first stopped.
daemon() {
    "${@:2}" </dev/null >"$work/$1.log" 2>&1 &
    daemons=($! "${daemons[@]}")
}

free_port() {
    python3 -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])'
}

new_token() { od -An -N24 -tx1 /dev/urandom | tr -d ' \n'; }

# check SENTENCE COMMAND...
check() {
    "${@:2}" >"$work/check.log" 2>&1 || { cat "$work/check.log" >&2 && die "FAILED: $1"; }
    checks=$((checks + 1))
    echo "ok: $1"
}

# within SECONDS COMMAND...: tries the command until it succeeds.
within() {
    local deadline=$((SECONDS + $1))
    until "${@:2}"; do
        ((SECONDS < deadline)) || return 1
        sleep 1
    done
}

fails() { ! "$@"; }

# status_is JQ_CONDITION, for a test that defines `status`.
status_is() { status | jq --exit-status "$1"; }

# Whether every row of an export has the published outcome: a win when n mod 6 is 3, 4 or 5.
has_published_outcomes() {
    jq --exit-status 'length > 0 and all(.verified and (.outcome == "win") == (.n % 6 >= 3))' "$1/outcomes.json"
}
