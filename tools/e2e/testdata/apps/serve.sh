#!/bin/sh
# Serves an app on loopback with its outside calls off, and its state in the present folder: serve.sh APPS NAME PORT
set -eu
apps=$1 port=$3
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
esac
