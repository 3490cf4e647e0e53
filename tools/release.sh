#!/usr/bin/env bash
# Makes the release archive for this system, and prints its path. On Windows, run it in Git Bash.
# Usage: tools/release.sh [FOLDER]    FOLDER holds programs that are already built.
set -euo pipefail

built=${1:+$(readlink -f "$1")}
cd "$(dirname "$(readlink -f "$0")")/.."
host=$(rustc -vV | sed -n 's/^host: //p')
version=$(cargo pkgid --package starlens | sed 's/.*[#@]//')
readonly NAME=starlens-$version-$host
readonly OUTPUT=${CARGO_TARGET_DIR:-target}/archive
readonly STAGE=$OUTPUT/$NAME

# The importers' FITS library does not build with MSVC.
if [[ $host == *windows* ]]; then
    packages=(--package starlens --features windows-launcher)
    programs=(starlens.exe starlensw.exe)
    extras=(register.ps1)
else
    packages=(--package starlens --package starlens-tools)
    programs=(starlens starlens-tools)
    extras=(install.sh starlens.desktop)
fi

# Every crate that is linked in, with its terms and whatever notices it ships.
third_party_notices() {
    local crate release terms notice
    cargo tree --locked "${packages[@]}" --edges normal,no-proc-macro --prefix none --format '{p} {l}' |
        sed 's/ (\*)$//' | grep -v '^starlens' | grep . | sort -u |
        while read -r crate release terms; do
            printf '\n======== %s %s: %s\n' "$crate" "$release" "$terms"
            find "${CARGO_HOME:-$HOME/.cargo}"/registry/src/*/"$crate-${release#v}" -maxdepth 3 -type f \
                \( -iname 'licen[cs]e*' -o -iname '*-licen[cs]e*' -o -iname 'copying*' \
                -o -iname 'notice*' -o -iname 'ofl*' -o -iname 'ufl*' \) ! -name '*.rs' | sort |
                while read -r notice; do
                    printf '\n-------- %s\n' "${notice##*/}"
                    cat "$notice"
                done
        done
}

if [[ -z $built ]]; then
    cargo build --release --locked "${packages[@]}" >&2
    built=${CARGO_TARGET_DIR:-target}/release
fi

rm -rf "$STAGE"
mkdir -p "$STAGE/data/stars"
cp "${programs[@]/#/$built/}" "${extras[@]/#/tools/release/}" tools/release/starlens.svg "$STAGE"
cp -R README.md CHANGELOG.md LICENSE-APACHE LICENSE-MIT docs "$STAGE"
cp data/CREDITS.md "$STAGE/data"
cp data/stars/NOTICE.md "$STAGE/data/stars"
{
    cat tools/release/native-notices.txt
    third_party_notices
} >"$STAGE/THIRD-PARTY.txt"

if [[ $host == *windows* ]]; then
    archive=$NAME.zip
    # Windows's own tar writes zip files, and Git's does not.
    (cd "$OUTPUT" && "$SYSTEMROOT/System32/tar.exe" --auto-compress --create --file "$archive" "$NAME")
else
    archive=$NAME.tar.gz
    tar --create --gzip --sort=name --owner=0 --group=0 --file "$OUTPUT/$archive" -C "$OUTPUT" "$NAME"
fi
(cd "$OUTPUT" && sha256sum "$archive" >"$archive.sha256")
echo "$OUTPUT/$archive"
