package kernel

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// A locator finds the file of the kernel's notebook.
//
// Jupyter names it in JPY_SESSION_NAME when it starts the kernel, but that stays the same when the
// notebook is renamed or moved, and another file may then take the old name. Only the server knows
// the present name, so the locator asks it whenever the notebook's folder or file has changed.
type locator struct {
	connectionFile string

	path       string
	shared     bool   // the kernel also serves another notebook, or a console
	lastLooked string // the state of the folder and the file when the server was last asked
}

func newLocator(connectionFile string) *locator {
	return &locator{connectionFile: connectionFile, path: os.Getenv("JPY_SESSION_NAME")}
}

// find returns the notebook's path, or "" if the client names none.
func (l *locator) find() string {
	state := func() string { return fmt.Sprint(modified(filepath.Dir(l.path)), modified(l.path), l.path) }
	if state() != l.lastLooked {
		if paths, sessions := l.askServer(); paths != nil {
			l.shared = sessions > 1
			if !slices.Contains(paths, l.path) {
				l.path = paths[0]
			}
		}
		l.lastLooked = state()
	}
	return l.path
}

// modified returns the zero time for a file that is not there.
func modified(path string) time.Time {
	info, err := os.Stat(path)
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

// askServer returns the notebooks that use this kernel, and how many clients of any kind do.
// It returns none if the kernel's parent is no Jupyter server, or does not answer.
func (l *locator) askServer() (paths []string, count int) {
	// A server describes itself in a file beside its kernels' connection files.
	var server struct {
		URL, Token string
		Root       string `json:"root_dir"`
	}
	data, err := os.ReadFile(filepath.Join(filepath.Dir(l.connectionFile), fmt.Sprintf("jpserver-%d.json", os.Getppid())))
	if err != nil || json.Unmarshal(data, &server) != nil {
		return nil, 0
	}
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, server.URL+"api/sessions", nil)
	if err != nil {
		return nil, 0
	}
	request.Header.Set("Authorization", "token "+server.Token)
	response, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request) // no proxy or redirect may see the token
	if err != nil {
		return nil, 0
	}
	defer func() { _ = response.Body.Close() }()
	var sessions []struct {
		Path, Type string
		Kernel     struct{ ID string }
	}
	_ = json.NewDecoder(response.Body).Decode(&sessions) // a refusal holds no sessions
	for _, s := range sessions {
		if filepath.Base(l.connectionFile) != "kernel-"+s.Kernel.ID+".json" {
			continue
		}
		count++
		if s.Type == "notebook" {
			paths = append(paths, filepath.Join(server.Root, filepath.FromSlash(s.Path)))
		}
	}
	return paths, count
}
