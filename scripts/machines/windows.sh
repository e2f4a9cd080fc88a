#!/bin/bash
# windows.sh [PART...]: what can be tried of Windows from Linux. The parts are `tests` and `shaders`.
set -euo pipefail
cd "$(dirname "$0")/../.."
here=scripts/machines work=${MACHINES:-$PWD/.machines}

tests() {
    # Wine's Direct3D compiles shaders but cannot run them, so the tests draw through Vulkan.
    # Wine 8 makes no symbolic links, though it says that it has.
    links="symlink or do_not_pile_up or link.gdshader"
    WINEDLLOVERRIDES=d3d12=d $here/wine.sh -m pytest -q -p no:cacheprovider --capture=sys \
        tests/machines tests/tools/cli tests/formats/{test_png.py,toml} -k "not (gl] or gl- or $links)"
}

shaders() {
    rm -f "$work"/{skies,kernels}/*.wgsl
    python $here/write_kernels.py "$work/skies" skies
    python $here/write_kernels.py "$work/kernels"
    $here/wine.sh $here/compile_for_direct3d.py "$work/skies" "$work/kernels"
}

for part in ${*:-tests shaders}; do "$part"; done
