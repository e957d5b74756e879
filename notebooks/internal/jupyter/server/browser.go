package server

import (
	"context"
	"crypto/rand"
	"errors"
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

// OpenBrowser shows the address in the user's browser, which outlives ctx.
//
// Other users can read the browser's command line, so it gets not the address,
// with its token, but one that redirects there once, within two minutes.
// (Jupyter redirects through a file, which snap and WSL browsers cannot open.)
func OpenBrowser(ctx context.Context, address string) error {
	opener, err := findOpener()
	if err != nil {
		return err
	}
	l, err := net.Listen("tcp", loopback+":0")
	if err != nil {
		return err
	}
	secret := "/" + rand.Text()
	var used atomic.Bool
	server := &http.Server{ReadHeaderTimeout: time.Minute, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodGet { // wslview looks with HEAD before it opens the browser
			return
		}
		if r.URL.Path != secret || used.Swap(true) {
			http.Error(w, "Open the address that queenslab printed in the terminal.", http.StatusGone)
			return
		}
		http.Redirect(w, r, address, http.StatusFound)
	})}
	go func() { _ = server.Serve(l) }()
	go func() {
		select {
		case <-ctx.Done():
		case <-time.After(2 * time.Minute):
		}
		_ = server.Close()
	}()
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
