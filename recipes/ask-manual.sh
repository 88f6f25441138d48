#!/bin/sh
# Crawl a manual, and find the passages for a question. First serve this folder, as python3 -m http.server does.
# Made by gw-record export. Outputs go to standard output, and all else to standard error.
set -eu
var_site=http://localhost:8000
var_question='what temperature for green tea'
for arg; do
	case $arg in
	site=*) var_site=${arg#*=} ;;
	question=*) var_question=${arg#*=} ;;
	--var) ;;
	*) echo "usage: $0 [site=…] [question=…]" >&2; exit 2 ;;
	esac
done
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

gw-browser call deep_crawl '{"url":"","max_pages":20}' --set url="${var_site}"/manual/index.html >&2
gw-browser call recall_memory '{"query":"","limit":2}' --set query="${var_question}" >"$work/passages"
cat "$work/passages"
