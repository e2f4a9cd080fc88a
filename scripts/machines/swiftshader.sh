#!/bin/bash
# swiftshader.sh [VIEW...]: draws the goldens on SwiftShader, under Vulkan's validation layer.
# Needs Debian's vulkan-validationlayers and mesa-vulkan-drivers.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
work=${MACHINES:-$root/.machines}/swiftshader
driver=$work/usr/lib/chromium/vk_swiftshader_icd.json

if [ ! -e "$driver" ]; then # Debian has it only as a part of Chromium.
    mkdir -p "$work"
    (cd "$work" && apt-get download -qq chromium-common && dpkg -x chromium-common*.deb .)
fi

export VK_ICD_FILENAMES=$driver:$(echo /usr/share/vulkan/icd.d/lvp_icd*.json | tr ' ' :)
export VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation PYTHONPATH=$root/src:$root:$root/tests
python -u "$root/scripts/machines/draw_goldens.py" "$work" "$@" 2>&1 | tee "$work/log" | cut -c -200
! grep -q "Validation Error" "$work/log"
