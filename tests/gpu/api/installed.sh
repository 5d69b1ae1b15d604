#!/usr/bin/env bash
# Installs the library into a folder of its own, and builds other programs against that.
#     installed.sh BUILD_FOLDER [NVCC]
set -euo pipefail
build=$1
nvcc=${2:-}
root=$(realpath "$(dirname "$0")/../../..")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

cmake --install "$build" --prefix "$scratch/usr" --component library >/dev/null
library=$(find "$scratch/usr" -name libslicewise.so)
if ldd "$library" | grep -E 'Qt|libcud|not found'; then
    echo "The library must need neither Qt nor a CUDA library."
    exit 1
fi
diff <(nm -D --defined-only --format=just-symbols "$library" | sort) \
    <(grep -ohP '^\w.* \Kslicewise_\w+(?=\()' "$root"/gpu/api/slicewise*.h | sort)

read -ra flags < <(PKG_CONFIG_PATH=$(dirname "$library")/pkgconfig pkg-config --cflags --libs slicewise)
cc -std=c99 -Wall -Wextra -Wpedantic -Werror "$root/tests/gpu/api/first_release.c" "${flags[@]}" \
    -o "$scratch/first_release"
LD_LIBRARY_PATH=$(dirname "$library") "$scratch/first_release"

if [[ -n $nvcc ]]; then
    cmake -S "$root/docs/examples" -B "$scratch/examples" -G Ninja \
        -DCMAKE_PREFIX_PATH="$scratch/usr" -DCMAKE_CUDA_COMPILER="$nvcc"
    cmake --build "$scratch/examples"
fi
