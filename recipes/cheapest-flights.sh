#!/bin/sh
# Search for flights, and give the three cheapest.
# Made by gw-record export. Outputs go to standard output, and all else to standard error.
set -eu
var_city=Lisbon
var_code=LIS
for arg; do
	case $arg in
	city=*) var_city=${arg#*=} ;;
	code=*) var_code=${arg#*=} ;;
	--var) ;;
	*) echo "usage: $0 [city=…] [code=…]" >&2; exit 2 ;;
	esac
done
here=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# column OUTPUT NAME prints the number of a column.
column() {
	NAME=$2 awk -F'\t' 'function key(s) { gsub(/[ _-]/, "", s); return tolower(s) }
		{ for (i = 1; i <= NF; i++) if (key($i) == key(ENVIRON["NAME"])) { print i; exit } print "no column " ENVIRON["NAME"] >"/dev/stderr"; exit 1 }' "$work/$1"
}

# arrange OUTPUT COLUMN FIRST prints the first rows by a column, which has - before it for the largest first.
arrange() {
	at=0
	[ -z "$2" ] || at=$(column "$1" "${2#-}") || exit
	head -n 1 "$work/$1"
	awk -F'\t' -v at="$at" 'NR > 1 { t = at ? $at : ""; n = t; if (n ~ /^[^0-9]?[^0-9]?[^0-9]?[^0-9]?[0-9]/) { if (n ~ /,[0-9][0-9]?([^0-9]|$)/) { gsub(/\./, "", n); sub(/,/, ".", n) } gsub(/[^0-9.-]/, "", n) } print n + 0 "\t" tolower(t) "\t" $0 }' "$work/$1" |
		LC_ALL=C sort -s -t "$(printf '\t')" $(case $2 in -*) echo -k1,1nr -k2,2r ;; *) echo -k1,1n -k2,2 ;; esac) | cut -f 3- | awk -v most="$3" 'most == 0 || NR <= most'
}

gw-browser open -- "$here"/travel/flights.html >&2
gw-act fill --role combobox --name Destination --strict -- "${var_city}" >&2
gw-act click --role option --name "${var_city}"' ('"${var_code}"')' --strict >&2
gw-act click --role button --name Search --then says='flights to' --strict >&2
gw-browser call extract '{"kind":"list","selector":".flight-card","limit":0,"budget":0,"format":"text"}' >"$work/flights"
arrange flights price 3 >"$work/.arranged"
mv "$work/.arranged" "$work/flights"
cat "$work/flights"
