#!/usr/bin/env bash
# Redraws the gallery's pictures: of the views that are named, or else of all. Needs ImageMagick.
set -euo pipefail

cd "$(dirname "$(readlink -f "$0")")/.."
readonly STARLENS=${STARLENS:-tools/run.sh}
declare -a views=("$@")
((${#views[@]})) || mapfile -t views < <("$STARLENS" views | cut -d ' ' -f 1 | grep -vx journey)

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir -p data/thumbnails
# A star is never under a pixel wide, so a picture drawn small would be crowded with them.
for view in "${views[@]}"; do
    "$STARLENS" render "$view" --size 960x540 -o "$scratch/$view.png"
    convert "$scratch/$view.png" -resize 320x180 -strip -quality 88 "data/thumbnails/$view.jpg"
done
