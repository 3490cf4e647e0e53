#!/usr/bin/env bash
# Runs every test, first installing any system package it lacks. Arguments go to `cargo test`.
set -euo pipefail

cd "$(dirname "$(readlink -f "$0")")/.."
# shellcheck source=tools/system.sh
source tools/system.sh
require "${TO_RUN[@]}" "${TO_TEST[@]}"

# The end-to-end tests run these two programs.
cargo build --workspace --locked --bin starlens --bin starlens-tools
cargo test --workspace --locked --no-fail-fast "$@"
