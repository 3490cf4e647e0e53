# shellcheck shell=bash
# Sourced by run.sh and test.sh: makes sure that the system has what they need.

# What a need is called elsewhere, then the Debian and Ubuntu package that meets it.
declare -rA PACKAGE_FOR=(
    ["a C++ compiler"]=g++
    ["make"]=make
    ["CMake"]=cmake
    ["pkg-config"]=pkg-config
    ["shaderc"]=libshaderc-dev
    ["udev"]=libudev-dev
    ["the Vulkan loader"]=libvulkan1
    ["a Vulkan driver"]=mesa-vulkan-drivers
    ["the Vulkan validation layer"]=vulkan-validationlayers
    ["libxkbcommon-x11"]=libxkbcommon-x11-0
    ["libX11-xcb"]=libx11-xcb1
    ["libXcursor"]=libxcursor1
    ["libXi"]=libxi6
    ["Xvfb"]=xvfb
    ["xauth"]=xauth
    ["xdotool"]=xdotool
    ["Openbox"]=openbox
    ["setxkbmap"]=x11-xkb-utils
)

# shellcheck disable=SC2034
declare -ra TO_RUN=("a C++ compiler" pkg-config shaderc udev "the Vulkan loader" "a Vulkan driver"
    libxkbcommon-x11 libX11-xcb libXcursor libXi)
# shellcheck disable=SC2034
declare -ra TO_TEST=(make CMake "the Vulkan validation layer" Xvfb xauth xdotool Openbox setxkbmap)

has_command() { command -v "$1" >/dev/null; }

has_library() { [[ $(PATH=$PATH:/sbin:/usr/sbin ldconfig -p 2>/dev/null) == *"$1.so"* ]]; }

# Whether a Vulkan manifest matches this pattern in any of the loader's usual folders.
has_manifest() {
    local -r pattern=$1
    local folder
    for folder in /usr/share /usr/local/share /etc; do
        compgen -G "$folder/vulkan/$pattern" >/dev/null && return
    done
    return 1
}

is_met() {
    local -r need=$1
    case $need in
        "a C++ compiler") has_command c++ ;;
        shaderc) [[ -n ${VULKAN_SDK-}${SHADERC_LIB_DIR-} ]] || pkg-config --exists shaderc 2>/dev/null ;;
        udev) pkg-config --exists libudev 2>/dev/null ;;
        "the Vulkan loader") has_library libvulkan ;;
        "a Vulkan driver") has_manifest "icd.d/*.json" ;;
        "the Vulkan validation layer") has_manifest "explicit_layer.d/*khronos_validation*" ;;
        lib*) has_library "$need" ;;
        Xvfb) has_command Xvfb ;;
        *) has_command "${need,,}" ;;
    esac
}

# Installs what is missing on Debian or Ubuntu, saying so first. Elsewhere, names it and exits.
require() {
    local -a missing=() packages=() as_root=()
    local need
    if ! has_command cargo; then
        echo "Starlens needs Rust 1.95 or later. Install it from https://rustup.rs and run this again." >&2
        exit 1
    fi
    for need in "$@"; do
        is_met "$need" || { missing+=("$need") && packages+=("${PACKAGE_FOR[$need]}"); }
    done
    ((${#missing[@]})) || return 0
    ((EUID == 0)) || as_root=(sudo)
    if ! has_command apt-get || ! has_command "${as_root[0]-env}"; then
        echo "Install these, then run this again (Debian's names are in brackets):" >&2
        for need in "${missing[@]}"; do echo "  $need [${PACKAGE_FOR[$need]}]" >&2; done
        exit 1
    fi
    echo "Installing the system packages that Starlens lacks: ${packages[*]}" >&2
    "${as_root[@]}" apt-get update >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install --yes --no-install-recommends "${packages[@]}" >&2
}
