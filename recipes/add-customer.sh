#!/bin/sh
# Fill in a form. Run it with --data customers.csv.
# Made by gw-record export. Outputs go to standard output, and all else to standard error.
set -eu
var_country=Norway
for arg; do
	case $arg in
	name=*) var_name=${arg#*=} ;;
	email=*) var_email=${arg#*=} ;;
	country=*) var_country=${arg#*=} ;;
	--var) ;;
	*) echo "usage: $0 [name=…] [email=…] [country=…]" >&2; exit 2 ;;
	esac
done
[ "${var_name+given}" ] || { echo 'the variable name is missing: add name=VALUE' >&2; exit 2; }
[ "${var_email+given}" ] || { echo 'the variable email is missing: add email=VALUE' >&2; exit 2; }
here=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

gw-browser open -- "$here"/office/customer.html >&2
gw-act fill --role textbox --name Name --strict -- "${var_name}" >&2
gw-act fill --role textbox --name Email --strict -- "${var_email}" >&2
gw-act select --role combobox --name Country --strict -- "${var_country}" >&2
gw-act click --role button --name 'Add customer' --then says=Added --strict >&2
gw-browser call get_element '{"selector":"[role=status]","budget":0,"only":"text"}' >"$work/answer"
cat "$work/answer"
