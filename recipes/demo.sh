#!/bin/sh
# Orders tea from the bundled shop. It has a state folder of its own, so it leaves your browser and tabs alone.
set -eu
GW_HOME=$(mktemp -d)
export GW_HOME
trap 'gw-browser stop >/dev/null; rm -rf "$GW_HOME"' EXIT
cd "$(dirname "$0")"

run() {
	printf '\n$ %s\n' "$1"
	eval "$1"
}

run 'gw-browser open ./shop/index.html'
run 'gw-observe find --name Add --within Sencha | gw-act click -'
run "gw-act batch 'fill --name Name Ada' 'select --name Country Portugal' 'check --name \"Gift wrap\"' 'click --name \"Place order\"'"
run "gw-observe expect --text 'Sencha will go to Portugal, gift wrapped'"
