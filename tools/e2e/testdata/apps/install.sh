#!/bin/sh
# Installs the apps of apps_test.go into a folder, and nothing outside it: install.sh FOLDER
set -eu
need() { command -v "$1" >/dev/null || { echo "make e2e needs $2" >&2; exit 1; }; }
need npm "Node.js with npm"
need micromamba "micromamba, to get Gitea and JupyterLab from conda-forge"
need apt-get "Debian 12's apt-get, to get DokuWiki and WordPress"
need python3 "Python 3.11 with venv (apt-get install python3-venv)"
need php "PHP (apt-get install php-cli php-xml)"
need ps "ps (apt-get install procps)"
php -m | grep -qx xml || need php-xml "PHP's XML module (apt-get install php-xml)"
/sbin/ldconfig -p | grep -q libgd.so.3 || need libgd3 "the GD library (apt-get install libgd3)"
[ "$(id -u)" != 0 ] || need setpriv "setpriv, as Gitea refuses to run as root (apt-get install util-linux)"

# unpack FOLDER PACKAGE... unpacks Debian packages, as installing them needs root and brings servers with it.
unpack() {
	folder=$1 && shift
	rm -rf "$folder" ./*.deb
	apt-get download "$@" || { echo "make e2e needs Debian 12's package lists (apt-get update)" >&2; exit 1; }
	for package in ./*.deb; do dpkg -x "$package" "$folder" && rm "$package"; done
	chmod -R a+rX "$folder"
}

install_npm() {
	npm install --prefix . --ignore-scripts --no-audit --no-fund --save-exact \
		tiddlywiki@5.4.1 swagger-ui-dist@5.36.0 ag-grid-community@36.3.0
}

install_conda() {
	rm -rf conda
	micromamba create -q -y -p "$PWD/conda" --override-channels -c conda-forge gitea=1.25.5 jupyterlab=4.6.4
}

install_dokuwiki() {
	unpack debian 'dokuwiki=0.0.20220731.a-*' libjs-jquery libjs-jquery-cookie libjs-jquery-ui libphp-simplepie \
		php-geshi php-phpseclib
	# Its absolute paths and links have to move.
	wiki=debian/usr/share/dokuwiki
	rm $wiki/lib/tpl $wiki/lib/plugins $wiki/inc/preload.php
	mv debian/var/lib/dokuwiki/lib/* $wiki/lib
	grep -rl --include='*.php' "'/usr/share/" $wiki | xargs sed -i "s|'/usr/share/|'$PWD/debian/usr/share/|"
}

install_python() {
	python3 -m venv --clear python
	python/bin/pip install -q --disable-pip-version-check django==5.2.20 streamlit==1.69.0
}

install_node_red() {
	mkdir -p node-red
	npm install --prefix node-red --ignore-scripts --no-audit --no-fund --save-exact node-red@4.1.18
}

install_vite() {
	mkdir -p vite
	npm install --prefix vite --ignore-scripts --no-audit --no-fund --save-exact \
		vite@8.4.6 @vitejs/plugin-react@6.4.0 react@19.3.1 react-dom@19.3.1
}

install_wordpress() {
	unpack wordpress 'wordpress=6.1.*' 'wordpress-theme-twentytwentythree=6.1.*' libjs-cropper libjs-underscore \
		php-getid3 php8.2-mysql php8.2-gd mariadb-server-core libaio1 libnuma1 liburing2
	# These lead into /etc.
	(cd wordpress/usr/share/wordpress && rm .htaccess wp-config.php wp-includes/certificates/ca-bundle.crt)
}

script=$(realpath "$0")
mkdir -p "$1" && cd "$1"

# A part is installed again only if its function has changed. PART.installed has the function as it last ran.
for part in npm conda dokuwiki python node_red vite wordpress; do
	steps=$(sed -n "/^install_$part() {/,/^}/p" "$script")
	[ "$steps" != "$(cat "$part.installed" 2>/dev/null)" ] || continue
	rm -f "$part.installed"
	"install_$part"
	printf '%s\n' "$steps" >"$part.installed"
done
