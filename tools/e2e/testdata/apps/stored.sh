#!/bin/sh
# Prints what a job has left in an app's own data. Run it in the folder of the app's state: stored.sh APPS NAME
set -eu
apps=$1 here=$(dirname "$(realpath "$0")")

case $2 in
django)
	PYTHONPATH="$here/django" PYTHONDONTWRITEBYTECODE=1 DJANGO_SETTINGS_MODULE=shop.settings \
		exec "$apps/python/bin/python" -m shop.stored
	;;
wordpress) exec php -c php.ini "$here/wordpress/stored.php" ;;
node-red) exec node "$here/node-red/stored.mjs" ;;
streamlit) exec cat reports.jsonl ;;
*)
	echo "stored.sh knows no app named $2" >&2
	exit 2
	;;
esac
