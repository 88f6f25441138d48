#!/bin/sh
# Sign in, download a month's report, and read it.
# Made by gw-record export. Outputs go to standard output, and all else to standard error.
set -eu
var_user=ada
var_password=
var_month=November
for arg; do
	case $arg in
	user=*) var_user=${arg#*=} ;;
	password=*) var_password=${arg#*=} ;;
	month=*) var_month=${arg#*=} ;;
	--var) ;;
	*) echo "usage: $0 [user=…] [password=…] [month=…]" >&2; exit 2 ;;
	esac
done
here=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# optional COMMAND... fails if the command's target is not there, and ends the script on any other failure.
optional() {
	"$@" 2>"$work/error" && return
	status=$?
	grep -qE '^(NO_TARGET|NOT_VISIBLE|NO_DIALOG|NOT_FOUND|TIMEOUT)' "$work/error" && return 1
	cat "$work/error" >&2
	exit $status
}

# enter NAME VALUE COMMAND... enters a password: the value, or with none the stored secret.
enter() {
	name=$1 value=$2
	shift 2
	if [ -n "$value" ]; then printf '%s\n' "$value" | "$@" --secret --text-file -; else "$@" --secret-name "$name"; fi
}

gw-browser open -- "$here"/office/index.html >&2
if optional gw-act fill --role textbox --name 'User name' --strict --wait-ms 1000 -- "${var_user}" >&2; then
	enter password "${var_password}" gw-act fill --role textbox --name Password --strict >&2
	gw-act click --role button --name 'Sign in' --then says=Welcome --strict >&2
fi
gw-act click --role button --name Download --row "${var_month}" --then event=download --strict >&2
gw-browser call read_download '{"format":"json","budget":0}' >"$work/sales"
cat "$work/sales"
