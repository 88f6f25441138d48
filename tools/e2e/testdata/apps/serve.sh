#!/bin/sh
# Serves an app on loopback with its outside calls off, and its state in the present folder: serve.sh APPS NAME PORT
# $TOKEN is the password of an app that has one.
set -eu
apps=$1 port=$3 here=$(dirname "$(realpath "$0")")
export HOME="$PWD" PATH="$apps/conda/bin:$PATH"

case $2 in
gitea)
	# It refuses to run as root, and another user may be unable to reach the apps' folder.
	cp "$apps/conda/bin/gitea" .
	[ "$(id -u)" != 0 ] || { chown 65534:65534 . && as="setpriv --reuid=65534 --regid=65534 --clear-groups"; }
	USER=$(${as-} id -un) && export USER
	${as-} tee app.ini >/dev/null <<-END
		RUN_USER = $USER
		[server]
		HTTP_ADDR = 127.0.0.1
		HTTP_PORT = $port
		ROOT_URL = http://127.0.0.1:$port/
		DISABLE_SSH = true
		OFFLINE_MODE = true
		GRACEFUL_HAMMER_TIME = 1s
		[database]
		DB_TYPE = sqlite3
		[security]
		INSTALL_LOCK = true
		[picture]
		DISABLE_GRAVATAR = true
		[openid]
		ENABLE_OPENID_SIGNIN = false
		[cron.update_checker]
		ENABLED = false
		[repository]
		DISABLE_MIGRATIONS = true
		[log]
		LEVEL = Warn
	END
	exec ${as-} ./gitea web -w "$PWD" -c "$PWD/app.ini"
	;;
tiddlywiki)
	"$apps/node_modules/.bin/tiddlywiki" . --init server
	exec "$apps/node_modules/.bin/tiddlywiki" . --listen host=127.0.0.1 port="$port"
	;;
jupyterlab)
	exec jupyter-lab --ip 127.0.0.1 --port "$port" --port-retries 0 --no-browser --allow-root --IdentityProvider.token="$TOKEN" \
		--LabApp.news_url=None --LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate --LabApp.extension_manager=readonly
	;;
dokuwiki)
	cp -R "$apps/debian/etc/dokuwiki" conf
	cp -R "$apps/debian/var/lib/dokuwiki/data" data
	echo "<?php \$conf['savedir'] = '$PWD/data'; \$conf['updatecheck'] = 0; \$conf['dnslookups'] = 0;" >conf/local.php
	echo "<?php define('DOKU_CONF', '$PWD/conf/');" >prepend.php
	exec php -d auto_prepend_file="$PWD/prepend.php" -d session.save_path="$PWD" -S "127.0.0.1:$port" -t "$apps/debian/usr/share/dokuwiki"
	;;
django)
	export PYTHONPATH="$here/django" PYTHONDONTWRITEBYTECODE=1 DJANGO_SETTINGS_MODULE=shop.settings
	"$apps/python/bin/python" -m shop.seed
	exec "$apps/python/bin/python" -m django runserver "127.0.0.1:$port" --noreload
	;;
wordpress)
	root=$apps/wordpress/usr
	cp -RL "$root/share/wordpress" site
	cp "$here/wordpress/wp-config.php" site
	echo "http://127.0.0.1:$port" >url
	modules=$(echo "$root"/lib/php/*)
	for module in mysqlnd mysqli gd; do
		php -m | grep -qx $module || echo "extension = $modules/$module.so"
	done >php.ini

	# The workers of PHP's server outlive it, so they are ended too.
	database='' server=''
	stop() {
		[ -z "$server" ] || kill "$server" $(ps -o pid= --ppid "$server") 2>/dev/null || true
		[ -z "$database" ] || kill "$database" 2>/dev/null || true
		wait
	}
	trap stop EXIT
	trap 'exit 0' TERM INT HUP

	mkdir database
	LD_LIBRARY_PATH=$(echo "$root"/lib/*-linux-gnu) "$root/sbin/mariadbd" --no-defaults --user="$(id -un)" \
		--basedir="$root" --datadir="$PWD/database" --socket="$PWD/database.sock" --skip-networking --skip-grant-tables \
		--innodb-log-file-size=8M --innodb-flush-log-at-trx-commit=0 --log-error="$PWD/database.log" &
	database=$!
	until [ -S database.sock ]; do
		kill -0 $database || { cat database.log >&2; exit 1; }
		sleep 0.1
	done
	php -c php.ini "$here/wordpress/install.php"
	PHP_CLI_SERVER_WORKERS=3 php -c php.ini -S "127.0.0.1:$port" -t site &
	server=$!
	wait $server
	;;
node-red)
	# The metrics in the log show which nodes have received a message.
	cat >settings.js <<-END
		module.exports = {
			uiHost: "127.0.0.1",
			uiPort: $port,
			flowFile: "flows.json",
			editorTheme: { palette: { catalogues: [] } },
			logging: { console: { level: "info", metrics: true } },
		};
	END
	exec node "$apps/node-red/node_modules/node-red/red.js" -u "$PWD" --no-telemetry >node-red.log
	;;
vite)
	cp -R "$here/vite-shop/." .
	# Vite keeps its cache in node_modules, so that folder is this app's own.
	mkdir node_modules && ln -s "$apps"/vite/node_modules/* node_modules
	exec node node_modules/vite/bin/vite.js --port "$port" --strictPort
	;;
streamlit)
	exec "$apps/python/bin/streamlit" run "$here/streamlit/report.py" --server.address 127.0.0.1 --server.port "$port" \
		--browser.serverAddress 127.0.0.1 --server.headless true --browser.gatherUsageStats false
	;;
*)
	echo "serve.sh knows no app named $2" >&2
	exit 2
	;;
esac
