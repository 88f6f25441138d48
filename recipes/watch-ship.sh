#!/bin/sh
# Wait for a text on a page to change, and give the new one.
# Made by gw-record export. Outputs go to standard output, and all else to standard error.
set -eu
var_patience_ms=60000
for arg; do
	case $arg in
	patience_ms=*) var_patience_ms=${arg#*=} ;;
	--var) ;;
	*) echo "usage: $0 [patience_ms=…]" >&2; exit 2 ;;
	esac
done
here=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

gw-browser open -- "$here"/office/ship.html >&2
gw-browser call get_element '{"selector":"#state","budget":0,"only":"text"}' >"$work/before"
cat "$work/before"
value2=$(cat "$work/before")
gw-browser call wait_for '{"conditions":[{"selector":"#state","text":"","not":true}],"timeout_ms":""}' --set conditions.0.text="${value2}" --set timeout_ms="${var_patience_ms}" >&2
gw-browser call get_element '{"selector":"#state","budget":0,"only":"text"}' >"$work/now"
cat "$work/now"
