#!/bin/sh
# Installs the apps of apps_test.go into a folder, and nothing outside it: install.sh FOLDER
set -eu
need() { command -v "$1" >/dev/null || { echo "make e2e needs $2" >&2; exit 1; }; }
need npm "Node.js with npm"
need micromamba "micromamba, to get Gitea and JupyterLab from conda-forge"
need apt-get "Debian 12's apt-get, to get DokuWiki"
need php "PHP (apt-get install php-cli php-xml)"
php -m | grep -qx xml || need php-xml "PHP's XML module (apt-get install php-xml)"
[ "$(id -u)" != 0 ] || need setpriv "setpriv, as Gitea refuses to run as root (apt-get install util-linux)"

cmp -s "$0" "$1/installed" && exit
script=$(realpath "$0")
mkdir -p "$1" && cd "$1"
rm -rf installed conda debian ./*.deb

npm install --prefix . --ignore-scripts --no-audit --no-fund --save-exact tiddlywiki@5.4.1 swagger-ui-dist@5.36.0 ag-grid-community@36.3.0
micromamba create -q -y -p "$PWD/conda" --override-channels -c conda-forge gitea=1.25.5 jupyterlab=4.6.4

# Unpacked, as installing needs root and brings a web server. So its absolute paths and links have to move.
apt-get download 'dokuwiki=0.0.20220731.a-*' libjs-jquery libjs-jquery-cookie libjs-jquery-ui libphp-simplepie php-geshi php-phpseclib ||
	{ echo "make e2e needs Debian 12's package lists (apt-get update)" >&2; exit 1; }
for package in ./*.deb; do dpkg -x "$package" debian && rm "$package"; done
chmod -R a+rX debian
wiki=debian/usr/share/dokuwiki
rm $wiki/lib/tpl $wiki/lib/plugins $wiki/inc/preload.php
mv debian/var/lib/dokuwiki/lib/* $wiki/lib
grep -rl --include='*.php' "'/usr/share/" $wiki | xargs sed -i "s|'/usr/share/|'$PWD/debian/usr/share/|"

cp "$script" installed
