// Package browser opens the user's web browser.
package browser

import (
	"context"
	"crypto/rand"
	"errors"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync/atomic"
	"time"

	"queenslab/internal/process"
)

// Open shows the address in the user's browser, which outlives ctx.
//
// Other users can read the browser's command line, so it gets not the address,
// with its token, but one that redirects there once, within two minutes.
// (Jupyter redirects through a file, which snap and WSL browsers cannot open.)
func Open(ctx context.Context, address string) error {
	var used atomic.Bool
	ctx, cancel := context.WithCancel(ctx)
	time.AfterFunc(2*time.Minute, cancel)
	return visit(ctx, func(w http.ResponseWriter, r *http.Request) {
		if used.Swap(true) {
			http.Error(w, "Open the address that queenslab printed in the terminal.", http.StatusGone)
			return
		}
		http.Redirect(w, r, address, http.StatusFound)
	})
}

// OpenPage shows some HTML in the user's browser. The page can be reloaded until this process ends.
func OpenPage(page string) error {
	return visit(context.Background(), func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		_, _ = io.WriteString(w, page) // the browser has gone
	})
}

// visit sends the browser to a secret address on this computer, which is served until ctx is done.
func visit(ctx context.Context, serve http.HandlerFunc) error {
	opener, err := findOpener()
	if err != nil {
		return err
	}
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	secret := "/" + rand.Text()
	server := &http.Server{ReadHeaderTimeout: time.Minute, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.Method != http.MethodGet: // wslview looks with HEAD before it opens the browser
		case r.URL.Path != secret:
			http.Error(w, "Open the address that queenslab printed in the terminal.", http.StatusGone)
		default:
			serve(w, r)
		}
	})}
	go func() { _ = server.Serve(l) }()
	context.AfterFunc(ctx, func() { _ = server.Close() })
	return process.Detach(exec.Command(opener, "http://"+l.Addr().String()+secret))
}

func findOpener() (string, error) {
	candidates := filepath.SplitList(os.Getenv("BROWSER"))
	switch {
	case runtime.GOOS == "windows":
		candidates = append(candidates, "explorer.exe")
	case runtime.GOOS == "darwin":
		candidates = append(candidates, "open")
	case os.Getenv("WSL_DISTRO_NAME") != "":
		candidates = append(candidates, "wslview", "explorer.exe")
	case os.Getenv("DISPLAY") != "" || os.Getenv("WAYLAND_DISPLAY") != "":
		candidates = append(candidates, "xdg-open", "sensible-browser")
	}
	for _, name := range candidates {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", errors.New("found no browser to open")
}
