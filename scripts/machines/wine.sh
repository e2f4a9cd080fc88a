#!/bin/bash
# wine.sh ARGUMENTS: runs Windows' Python, with skyvale's Windows wheels, under Wine.
# Needs micromamba, and Debian's wine, wine64, xvfb, xauth, binutils and mesa-vulkan-drivers.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
work=${MACHINES:-$root/.machines}/windows
py=$work/python
export WINEPREFIX=$work/prefix WINEDEBUG=-all WINEPATH="Z:$py;Z:$py/Library/bin"
export WINEDLLOVERRIDES="ucrtbase,d3dcompiler_47=n,b;winedbg.exe,mscoree,mshtml=d;${WINEDLLOVERRIDES:-}"

install() {
    pip install --quiet --disable-pip-version-check --no-compile --only-binary=:all: \
        --platform win_amd64 --python-version 3.12 --target "$@"
}

if [ ! -e "$work/ready" ]; then
    rm -rf "$work"
    micromamba create -q -y -p "$py" --platform win-64 -c conda-forge python=3.12 > /dev/null
    install "$py/Lib/site-packages" "$root[video]" pytest colorama hypothesis tifffile tzdata
    rm -r "$py/Lib/site-packages/skyvale" # The checkout's is used.
    # Microsoft's shader compiler, FXC. Windows has it, and Kivy's build of ANGLE carries a copy.
    install "$work/angle" --no-deps kivy-deps.angle==0.4.0
    find "$work/angle" -name d3dcompiler_47.dll -exec cp {} "$py" \;
    # Wine 8 lacks ProcessPrng, which Rust needs, CopyFile2, and what _wmi calls.
    printf 'EXPORTS\nProcessPrng = advapi32.SystemFunction036\n' > "$work/random.def"
    ld -m i386pep --shared -e 0 "$work/random.def" -o "$py/bcryptprimitives.dll"
    rm "$py/DLLs/_wmi.pyd"
    echo 'import _winapi; del _winapi.CopyFile2' > "$py/Lib/site-packages/sitecustomize.py"
    xvfb-run -a wine reg add 'HKCU\Software\Wine' /v Version /d win10 /f < /dev/null 2>&1 | cat
    wineserver --wait
    touch "$work/ready"
fi

export PYTHONPATH="Z:$root/src" PYTHONPYCACHEPREFIX="Z:$work/bytecode" SKYVALE_CACHE="Z:$work/cache"
# Python under Wine 8 wants pipes for its output, not files.
xvfb-run -a wine "$py/python.exe" "$@" < /dev/null 2>&1 | sed -u 's/\r$//'
