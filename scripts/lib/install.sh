# shellcheck shell=bash
# Installs what is missing, on Debian. What is not a Debian package goes into $TOOLS.

TOOLS="${XDG_CACHE_HOME:-$HOME/.cache}/hoplet-tools"
PATH="$PATH:/usr/sbin"

as_root() {
    if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

need_debian() {
    local package missing=()
    for package in "$@"; do
        [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    echo "Installing ${missing[*]}"
    as_root apt-get update -qq
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# What the feature 'kafka' needs to be built.
need_kafka_build() {
    need_debian build-essential libssl-dev pkg-config zlib1g-dev
}

need_python() {
    [[ -x $TOOLS/python/bin/pip ]] || python3 -m venv "$TOOLS/python" 2>/dev/null ||
        { need_debian python3-venv && python3 -m venv "$TOOLS/python"; }
    "$TOOLS/python/bin/pip" install --quiet --disable-pip-version-check "$@"
}

# The packages of package.json, in node_modules.
need_node() {
    command -v npm >/dev/null || need_debian nodejs npm
    [[ node_modules/.package-lock.json -nt package-lock.json ]] || npm ci --silent
}

# Installs a package into $TOOLS/<package>. It needs micromamba.
need_conda() {
    [[ -d $TOOLS/$1/bin ]] || micromamba create --yes --quiet --prefix "$TOOLS/$1" --channel conda-forge "$1"
}

# ClickHouse's own embedded build, without the data-frame libraries.
need_chdb() {
    need_python --no-deps chdb-core==26.11.1
}

# need_crate NAME VERSION builds a program from crates.io, and puts it on the path.
need_crate() {
    PATH="$TOOLS/$1/bin:$PATH"
    command -v "$1" >/dev/null || cargo install --quiet --locked --root "$TOOLS/$1" "$1@$2"
}
