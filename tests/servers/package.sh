#!/usr/bin/env bash
# Installs the Debian package, uses it and removes it with its data. It needs root: package.sh FILE
set -euo pipefail
PATH=$PATH:/usr/sbin
trap 'dpkg --purge hoplet; userdel hoplet; rm -rf /var/lib/hoplet' EXIT

# Slim images are set to drop manual pages.
dpkg --path-include '/usr/share/*' --install "$1"
systemd-analyze verify hoplet.service
[[ $(man --pager cat hoplet) == *HOPLET_PUBLIC_URL* && $(man --pager cat hoplet-shorten) == *--alias* ]]
completed=$(bash -c 'source /usr/share/bash-completion/completions/hoplet
    COMP_WORDS=(hoplet bac) COMP_CWORD=1; _hoplet hoplet bac hoplet; echo "${COMPREPLY[@]}"')
[[ $completed == backup ]]

python3 -B tests/servers/installed.py /var/lib/hoplet hopletctl serve
[[ $(stat --format %U /var/lib/hoplet/hoplet.db) == hoplet ]]
hopletctl doctor

# Neither an upgrade nor a purge takes a link away.
dpkg --install "$1"
[[ $(hopletctl list) == *example.com/installed* ]]
dpkg --purge hoplet
[[ -s /var/lib/hoplet/hoplet.db ]]
