#!/usr/bin/env bash
# Installs Starlens for this user: the programs, a menu entry, and the handler of starlens:// links.
# Usage: ./install.sh [--remove]    Settings, bookmarks and mods are never touched.
set -euo pipefail

cd "$(dirname "$(readlink -f "$0")")"
readonly PROGRAMS=$HOME/.local/bin
readonly SHARE=${XDG_DATA_HOME:-$HOME/.local/share}
readonly ENTRY=$SHARE/applications/starlens.desktop
readonly ICON=$SHARE/icons/hicolor/scalable/apps/starlens.svg

if_present() { ! command -v "$1" >/dev/null || "$@"; }

case ${1-} in
    "")
        install -D --target-directory "$PROGRAMS" starlens starlens-tools
        install -D --mode 644 starlens.svg "$ICON"
        mkdir -p "${ENTRY%/*}"
        # A menu may not have this folder on its PATH. An entry's text is unescaped twice.
        program=$(sed 's/[\\"`$]/\\&/g; s/\\/\\\\/g; s/%/%%/g' <<<"$PROGRAMS/starlens")
        while IFS= read -r line; do
            [[ $line != Exec=* ]] || line="Exec=\"$program\" ${line#* }"
            printf '%s\n' "$line"
        done <starlens.desktop >"$ENTRY"
        if_present xdg-mime default starlens.desktop x-scheme-handler/starlens
        echo "Installed in $PROGRAMS, with a menu entry."
        ;;
    --remove)
        rm -f "$PROGRAMS/starlens" "$PROGRAMS/starlens-tools" "$ENTRY" "$ICON"
        echo "Removed."
        ;;
    *)
        echo "Usage: $0 [--remove]" >&2
        exit 2
        ;;
esac
[[ ! -d ${ENTRY%/*} ]] || if_present update-desktop-database "${ENTRY%/*}"
