#!/bin/sh
# Installs Mesa's Vulkan and OpenGL drivers, and any packages named, if that needs no password.
set -eu
packages="mesa-vulkan-drivers libvulkan1 libegl1 libegl-mesa0 libgl1-mesa-dri $*"

as_root=""
[ "$(id -u)" = 0 ] || as_root="sudo -n"
if ! $as_root apt-get --version > /dev/null 2>&1; then
    echo "skyvale needs a Vulkan or OpenGL driver: install your GPU's, or Mesa's (on Debian or Ubuntu: sudo apt install $packages)." >&2
    exit 1
fi
$as_root apt-get update -qq
$as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $packages > /dev/null
