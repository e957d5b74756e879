#!/bin/sh
# Stands first on the kernel's PATH, in front of the real go command.
rest=${PATH#*"${0%/*}":}
if [ "$rest" = "$PATH" ]; then
	echo "$0 is only for the queenslab kernel" >&2
	exit 1
fi
PATH=$rest

# GoNB runs a bare "go get" before every cell. That asks the network about
# retractions, which stalls offline, and it cannot find queenslab after %reset.
# It is needed only when an import is missing.
if [ "$*" = get ] && go list -deps . >/dev/null 2>&1; then
	exit 0
fi
exec go "$@"
