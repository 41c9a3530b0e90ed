#!/bin/sh
# Calls Omniscio's control API. Usage: api.sh METHOD PATH [JSON | -]
set -eu
method=${1:?give a method, such as GET} path=${2:?give a path, such as /state} body=${3:-}
home=${OMNISCIO_HOME:-}
[ -n "$home" ] || home=@HOME@

if [ ! -r "$home/service.json" ]; then
    echo "Omniscio is not running for $home. Ask the user to start it." >&2
    exit 1
fi
port=$(sed 's/.*"port": *\([0-9]*\).*/\1/' "$home/service.json")
# Spaces and accents in a search are written as a URL needs them.
path=$(printf %s "$path" | od -An -v -tu1 |
    awk '{ for (i = 1; i <= NF; i++) printf(($i > 32 && $i < 127) ? "%c" : "%%%02X", $i) }')

set --
[ "$body" != - ] || body=@-
[ -z "$body" ] || set -- --header 'Content-Type: application/json' --data-binary "$body"

# The token goes by a file descriptor: other users can read command lines.
exec curl --disable --silent --show-error --globoff --noproxy '*' --request "$method" "$@" \
    --write-out '\nHTTP %{http_code}\n' --header @/dev/fd/3 "http://127.0.0.1:$port/${path#/}" 3<<HEADERS
Authorization: Bearer $(cat "$home/cli-token")
Omniscio-Session: ${OMNISCIO_SESSION_ID:-}
HEADERS
