#!/usr/bin/env bash
# Redraws the gallery's pictures: of the views that are named, or else of all.
set -euo pipefail

cd "$(dirname "$(readlink -f "$0")")/.."
readonly STARLENS=${STARLENS:-tools/run.sh}
declare -a views=("$@")
((${#views[@]})) || mapfile -t views < <("$STARLENS" views | cut -d ' ' -f 1 | grep -vx journey)

for view in "${views[@]}"; do
    "$STARLENS" render "$view" --size 320x180 --set picture.edges=supersample \
        --force -o "data/thumbnails/$view.jpg"
done
