#!/usr/bin/env bash
# Builds Starlens and runs it with the given arguments, first installing any system package it lacks.
set -euo pipefail

root=$(dirname "$(readlink -f "$0")")/..
# shellcheck source=tools/system.sh
source "$root/tools/system.sh"
require "${TO_RUN[@]}"

# The working folder is left alone, so that paths in the arguments mean what they say.
exec cargo run --release --locked --manifest-path "$root/Cargo.toml" --bin starlens -- "$@"
