#!/bin/sh
# Get every page of a table. Run it with -o orders.csv.
# Made by gw-record export. Outputs go to standard output, and all else to standard error.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

gw-browser open -- "$here"/office/orders.html >&2
gw-browser call collect_all '{"kind":"table","max":0,"budget":0,"format":"text"}' >"$work/orders"
cat "$work/orders"
