#!/bin/sh
# Stands first on the kernel's PATH, in front of the real go command.
rest=${PATH#*"${0%/*}":}
if [ "$rest" = "$PATH" ]; then
	echo "$0 is only for the queenslab kernel" >&2
	exit 1
fi
PATH=$rest

# A kernel for many users carries the modules that cells import, which none of them can
# write. They serve GoNB's module until it requires another. Then the user's own take over.
shared=
if [ -n "$QUEENSLAB_MODULES" ]; then
	module=$PWD
	while [ -n "$module" ] && [ ! -e "$module/go.mod" ]; do
		module=${module%/*}
	done
	case $module in
	*/gonb_*) grep -q '^require' "$module/go.mod" || shared=yes ;;
	esac
fi

go_reading() {
	if [ -n "$shared" ]; then
		export GOMODCACHE="$QUEENSLAB_MODULES" GOPROXY=off
	fi
	exec go "$@"
}

# GoNB runs a bare "go get" before every cell. That asks the network about
# retractions, which stalls offline, and it cannot find queenslab after %reset.
# It is needed only when an import is missing.
if [ "$*" = get ] && (go_reading list -deps . >/dev/null 2>&1); then
	exit 0
fi

# Cells are Go 1.26, whichever toolchain this is. Left alone, it would start
# GoNB's module at its own version, or at the one before.
if [ "$1 $2" = "mod init" ]; then
	go "$@" || exit
	GOWORK=off exec go mod edit -go=1.26.0
fi

case $1 in
get | install | mod)
	if [ -n "$QUEENSLAB_PROXY" ]; then
		GOPROXY=$QUEENSLAB_PROXY,$(go env GOPROXY) exec go "$@"
	fi
	;;
esac
go_reading "$@"
