# shellcheck shell=bash
# Starts real servers on loopback, with their data in $SCRATCH, and stops them on exit.
# Each start_* function sets DATABASE_URL, CLICKHOUSE_URL or REDIS_URL.

SCRATCH=$(mktemp --directory)
# This one is in memory if there is room. A container may have only 64 MB of shared memory.
MEMORY_SCRATCH=$SCRATCH
if (($(df --output=avail --block-size=1G /dev/shm | tail -1) >= 4)); then
    MEMORY_SCRATCH=$(mktemp --directory --tmpdir=/dev/shm)
fi
# PostgreSQL refuses to run as root, so its user must be able to reach its folder.
chmod 711 "$SCRATCH" "$MEMORY_SCRATCH"
STARTED=()
# A command through which the servers are started.
LAUNCHER=()
trap 'stop_servers; rm -rf "$SCRATCH" "$MEMORY_SCRATCH"' EXIT

stop_servers() {
    local entry
    for entry in "${STARTED[@]}"; do
        { kill -s "${entry%:*}" "${entry#*:}" && wait "${entry#*:}"; } 2>/dev/null || true
    done
    STARTED=()
}

free_port() {
    python3 -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])'
}

# launch NAME STOP_SIGNAL READY_TEXT COMMAND...
launch() {
    local log="$SCRATCH/$1.log" signal=$2 ready=$3
    shift 3
    : >"$log"
    "${LAUNCHER[@]}" "$@" >"$log" 2>&1 &
    STARTED+=("$signal:$!")
    for _ in {1..600}; do
        grep --quiet "$ready" "$log" && return
        kill -0 $! 2>/dev/null || break
        sleep 0.1
    done
    cat "$log" >&2
    return 1
}

start_postgres() {
    need_debian postgresql
    local bin port data user=()
    bin=$(printf '%s\n' /usr/lib/postgresql/*/bin | sort --version-sort | tail -1)
    port=$(free_port)
    data=$(mktemp --directory --tmpdir="$SCRATCH")
    PATH=$bin:$PATH
    if ((EUID == 0)); then
        chown nobody "$data"
        user=(setpriv --reuid nobody --regid nogroup --clear-groups env --chdir "$data")
    fi
    "${user[@]}" "$bin/initdb" --pgdata "$data" --username postgres --auth trust --encoding UTF8 --no-locale >/dev/null
    launch postgres QUIT 'ready to accept' "${user[@]}" "$bin/postgres" -D "$data" -h 127.0.0.1 -p "$port" -k '' -N 400
    export DATABASE_URL="postgres://postgres@127.0.0.1:$port/postgres"
}

start_mariadb() {
    need_debian mariadb-server
    mariadb-install-db --no-defaults --datadir="$SCRATCH/mariadb" --auth-root-authentication-method=normal >/dev/null
    launch_mysqld mariadb mariadbd
}

start_mysql() {
    need_conda mysql-server
    local mysqld="$TOOLS/mysql-server/bin/mysqld"
    "$mysqld" --no-defaults --initialize-insecure --user="$(id -un)" --datadir="$SCRATCH/mysql" 2>/dev/null
    # Each test makes the whole schema, and the defaults spend most of that time on the disk.
    launch_mysqld mysql "$mysqld" --mysqlx=OFF --skip-log-bin --performance-schema=OFF --innodb-file-per-table=OFF \
        --innodb-flush-method=fsync --innodb-doublewrite=OFF --innodb-log-writer-threads=OFF
}

launch_mysqld() {
    local name=$1 program=$2 port
    port=$(free_port)
    launch "$name" KILL 'ready for connections' "$program" --no-defaults --user="$(id -un)" --max-connections=400 \
        --datadir="$SCRATCH/$name" --socket="$SCRATCH/$name.sock" --bind-address=127.0.0.1 --port="$port" "${@:3}"
    export DATABASE_URL="mysql://root@127.0.0.1:$port/mysql"
}

start_redis() {
    need_debian redis-server
    local port
    port=$(free_port)
    launch redis KILL 'Ready to accept' redis-server --bind 127.0.0.1 --port "$port" --save '' --dir "$SCRATCH"
    export REDIS_URL="redis://127.0.0.1:$port"
}

# A server in HOPLET_TEST_CLICKHOUSE_URL is used as it is.
start_clickhouse() {
    export CLICKHOUSE_URL=${HOPLET_TEST_CLICKHOUSE_URL:-}
    [[ -z $CLICKHOUSE_URL ]] || return 0
    need_chdb
    local port
    port=$(free_port)
    launch clickhouse KILL 'ready for queries' \
        "$TOOLS/python/bin/python" tests/servers/clickhouse.py "$(mktemp --directory --tmpdir="$SCRATCH")" "$port"
    CLICKHOUSE_URL="http://127.0.0.1:$port"
}
