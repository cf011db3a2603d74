# shellcheck shell=bash
# What the scripts share: installing what is missing, and driving CMake. Source it; do not run it.
#
# CAROM_BUILD_DIR moves the build folders, and CMAKE_BUILD_PARALLEL_LEVEL sets how many jobs run at once.

set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build_root=${CAROM_BUILD_DIR:-$root/build}
jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(getconf _NPROCESSORS_ONLN 2>/dev/null || echo 2)}

# For compiling without CMake.
# shellcheck disable=SC2034,SC2207
strict_flags=(-std=c++20 $(<"$root/cmake/warnings.txt") -Werror -I "$root/include")

say() { printf '== %s\n' "$*" >&2; }

die() {
    printf 'error: %s\n' "$*" >&2
    exit 1
}

have() { command -v "$1" >/dev/null 2>&1; }

# need_packages PACKAGE...: installs the Debian packages that are missing. Without apt it does nothing, and leaves
# CMake to find or fetch the libraries.
need_packages() {
    have apt-get || return 0
    local package missing=() apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq)
    for package; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0

    say "Installing ${missing[*]}"
    if ((EUID != 0)); then
        have sudo || die "there is no sudo here. As root, run: apt-get install ${missing[*]}"
        apt=(sudo "${apt[@]}")
    fi
    "${apt[@]}" update >&2 || say "Could not refresh the package lists; trying the old ones"
    "${apt[@]}" install -y --no-install-recommends "${missing[@]}" >/dev/null || die "could not install ${missing[*]}"
}

# need_commands COMMAND[:PACKAGE]...: installs the package of each command that is not on the PATH, or else stops.
need_commands() {
    local entry packages=()
    for entry; do
        have "${entry%%:*}" || packages+=("${entry##*:}")
    done
    ((${#packages[@]})) || return 0
    need_packages "${packages[@]}"
    for entry; do
        have "${entry%%:*}" || die "${entry%%:*} is not on the PATH. Install it and run this again."
    done
}

# need_conda FOLDER SPEC...: installs these packages of conda-forge in $build_root/tools/FOLDER, unless they are there.
need_conda() {
    local folder=$build_root/tools/$1
    shift
    [[ ! -f $folder/specs.txt || $(<"$folder/specs.txt") != "$*" ]] || return 0
    have micromamba || die "micromamba is not on the PATH, and it is needed to install $*"
    say "Installing $* in $folder"
    # micromamba keeps lists in the home folder, so it gets one under build/, with the user's settings.
    mkdir -p "$build_root/tools/home"
    ln -sf "$HOME"/.{conda,mamba}rc "$build_root/tools/home"
    HOME=$build_root/tools/home micromamba create --yes --quiet --prefix "$folder" \
        --root-prefix "${MAMBA_ROOT_PREFIX:-$build_root/tools/cache}" --channel conda-forge "$@" >&2 ||
        die "could not install $*"
    echo "$*" >"$folder/specs.txt"
}

# need_toolchain: a C++ compiler, CMake and a build tool.
need_toolchain() {
    local commands=(cmake)
    [[ -n ${CXX:-} ]] || commands+=(c++:g++)
    have ninja || commands+=(make)
    need_commands "${commands[@]}"
}

# configure NAME [CMAKE_ARGUMENT]...: configures $build_root/NAME, with every part of the project off but those that
# the arguments turn on. It prints CMake's output only if that fails.
configure() {
    local folder=$build_root/$1 generator=()
    shift
    if [[ ! -f $folder/CMakeCache.txt && -z ${CMAKE_GENERATOR:-} ]] && have ninja; then generator=(-G Ninja); fi
    mkdir -p "$folder"
    cmake -S "$root" -B "$folder" ${generator[@]+"${generator[@]}"} \
        -DCAROM_BUILD_{COMPILED,TESTS,BENCH,EXAMPLES}=OFF "$@" \
        >"$folder/configure.log" 2>&1 || {
        cat "$folder/configure.log" >&2
        die "CMake could not configure $folder"
    }
}

# build NAME [TARGET]...: builds the targets, or everything, in $build_root/NAME.
build() {
    local folder=$build_root/$1
    shift
    say "Building ${*:-everything} in $folder"
    cmake --build "$folder" --parallel "$jobs" ${1:+--target} "$@" >&2
}

# run_tests NAME [CTEST_ARGUMENT]...: runs the tests that are built in $build_root/NAME.
run_tests() { ctest --test-dir "$build_root/$1" --parallel "$jobs" --output-on-failure --no-tests=error "${@:2}"; }

# in_parallel FUNCTION ITEM...: calls FUNCTION with each item, $jobs at a time, and keeps each call's output together.
# It fails once all have run, if any did.
in_parallel() {
    local function=$1 item scratch count=0 failed=""
    shift
    scratch=$(mktemp -d)
    for item; do
        while (($(jobs -pr | wc -l) >= jobs)); do sleep 0.05; done
        count=$((count + 1))
        (
            # Not `call || record`: inside a condition, the call would carry on past its own errors.
            set +e
            (
                set -e
                "$function" "$item"
            ) >"$scratch/$count" 2>&1
            status=$?
            cat "$scratch/$count"
            ((status == 0)) || printf ' %s' "$item" >>"$scratch/failed"
        ) &
    done
    wait
    [[ ! -f $scratch/failed ]] || failed=$(<"$scratch/failed")
    rm -r "$scratch"
    [[ -z $failed ]] || die "failed:$failed"
}
