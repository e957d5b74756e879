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

# Go 1.26.0 starts a module at the language of Go 1.25, which lacks new(42).
if [ "$1 $2" = "mod init" ]; then
	go "$@" || exit
	case $(GOWORK=off go list -m -f '{{.GoVersion}}') in
	1.25*) GOWORK=off exec go mod edit -go=1.26.0 ;;
	esac
	exit 0
fi

case $1 in
get | install | mod)
	if [ -n "$QUEENSLAB_PROXY" ]; then
		GOPROXY=$QUEENSLAB_PROXY,$(go env GOPROXY) exec go "$@"
	fi
	;;
esac
go_reading "$@"
