package server

import (
	"context"
	"crypto/rand"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"queenslab/internal/process"
	"queenslab/notebooks/internal/setup"
)

const loopback = "127.0.0.1"

// Options say what to serve.
type Options struct {
	Dir     string // the folder of notebooks, absolute
	DataDir string // a data folder whose kernels come before the user's
	Port    int    // 0 for the first free one from 8888
}

// A Server is a running Jupyter, on loopback and behind a token.
type Server struct {
	*process.Process
	app     App
	scratch *process.Folder
	base    string // ends in a slash
	token   string
}

// CheckPort says why Options.Port could not be used, if so.
func CheckPort(port int) error {
	if port < 0 || port > 65535 {
		return fmt.Errorf("there is no port %d; choose one from 1024 to 65535", port)
	}
	l, err := net.Listen("tcp", net.JoinHostPort(loopback, strconv.Itoa(port)))
	if err != nil {
		return fmt.Errorf("cannot use port %d (%w); choose another, or leave out --port", port, errors.Unwrap(err))
	}
	return l.Close()
}

// Serve starts the app and waits until it answers. The caller must Close it.
func (a App) Serve(ctx context.Context, opts Options) (*Server, error) {
	for tries := 1; ; tries++ {
		// Jupyter finds a free port some time before it takes it, and another that is starting may be quicker.
		s, err := a.serve(ctx, opts)
		if err == nil || opts.Port != 0 || tries == 5 || !strings.Contains(err.Error(), "no available port") {
			return s, err
		}
	}
}

func (a App) serve(ctx context.Context, opts Options) (*Server, error) {
	scratch, err := process.TempFolder("")
	if err != nil {
		return nil, err
	}
	s := &Server{app: a, scratch: scratch, token: strings.ToLower(rand.Text())}
	err = s.start(opts)
	if err == nil {
		err = s.await(ctx)
	}
	if err != nil {
		s.Close()
		return nil, fmt.Errorf("starting Jupyter (%s): %w", a, err)
	}
	return s, nil
}

func (s *Server) start(opts Options) error {
	// The token goes in a file, since other users can read a command line. Jupyter
	// reads the file in place of the user's server settings. NotebookApp is the
	// server's name before Notebook 7.
	settings, err := json.Marshal(map[string]map[string]string{
		"IdentityProvider":     {"token": s.token},
		"NotebookApp":          {"token": s.token},
		"MappingKernelManager": {"default_kernel_name": setup.Name},
	})
	config := filepath.Join(s.scratch.Dir, "config.json")
	if err := errors.Join(err, os.WriteFile(config, settings, 0o600)); err != nil {
		return err
	}
	args := []string{"--config=" + config, "--no-browser", "--ip=" + loopback, "--notebook-dir=" + opts.Dir}
	// The user's own settings may name other folders, and only the command line outranks them all.
	args = append(args, "--FileContentsManager.root_dir="+opts.Dir, "--FileContentsManager.preferred_dir=", "--ServerApp.preferred_dir="+opts.Dir)
	if opts.Port != 0 {
		args = append(args, fmt.Sprint("--port=", opts.Port), "--port-retries=0")
	}
	if os.Geteuid() == 0 { // as in containers and some WSL installations
		args = append(args, "--allow-root")
	}
	configDir := filepath.Join(s.scratch.Dir, "settings")
	err = os.CopyFS(s.scratch.Dir, autosaving)
	if err != nil {
		return err
	}
	cmd := s.app.command(args...)
	cmd.Dir = opts.Dir
	cmd.Env = append(cmd.Environ(), inFront("JUPYTER_PATH", opts.DataDir+string(os.PathListSeparator)+configDir), inFront("JUPYTER_CONFIG_PATH", configDir),
		"JUPYTER_RUNTIME_DIR="+s.scratch.Dir, "JUPYTER_TOKEN="+s.token)
	s.Process, err = process.Start(cmd)
	return err
}

// inFront returns the setting that puts a folder first in the list of an environment variable.
func inFront(variable, dir string) string {
	return variable + "=" + strings.Join(append([]string{dir}, filepath.SplitList(os.Getenv(variable))...), string(os.PathListSeparator))
}

// autosaving has the notebook saved every two seconds, and not every two minutes. The kernel learns of some
// edits only from the file, and a crash then loses little. An extension there makes such frequent saving safe.
//
//go:embed settings
var autosaving embed.FS

func (s *Server) await(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Minute)
	defer cancel()
	for !s.readAddress() || s.status(ctx, s.token) != http.StatusOK {
		select {
		case <-s.Done():
			return fmt.Errorf("it ended with %s%s", s.Status(), s.LastWords())
		case <-ctx.Done():
			if errors.Is(ctx.Err(), context.DeadlineExceeded) {
				return fmt.Errorf("it did not answer within two minutes%s", s.LastWords())
			}
			return ctx.Err()
		case <-time.After(100 * time.Millisecond):
		}
	}
	if s.status(ctx, "") == http.StatusOK {
		return errors.New(`it let a request in without the token, so it was stopped; remove the empty "token" from your Jupyter settings ("jupyter --paths" lists their folders)`)
	}
	return nil
}

// readAddress learns the port from the file that a listening server writes.
func (s *Server) readAddress() bool {
	entries, _ := os.ReadDir(s.scratch.Dir)
	for _, entry := range entries {
		if ok, _ := filepath.Match("??server-*.json", entry.Name()); !ok {
			continue
		}
		var info struct {
			Port    int
			BaseURL string `json:"base_url"`
			Token   string
		}
		data, _ := os.ReadFile(filepath.Join(s.scratch.Dir, entry.Name()))
		if json.Unmarshal(data, &info) == nil { // else it is half written
			s.base = fmt.Sprintf("http://%s:%d%s", loopback, info.Port, info.BaseURL)
			if info.Token != "" { // JupyterLab's own settings may name another
				s.token = info.Token
			}
			return true
		}
	}
	return false
}

// status returns the HTTP status of a request that needs the token, or 0.
func (s *Server) status(ctx context.Context, token string) int {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, s.base+"api/kernels", nil)
	if err != nil {
		return 0
	}
	if token != "" {
		req.Header.Set("Authorization", "token "+token)
	}
	resp, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(req) // no proxy, no redirects
	if err != nil {
		return 0
	}
	_ = resp.Body.Close()
	return resp.StatusCode
}

// URL returns the address, token included, that opens a notebook of the folder.
func (s *Server) URL(notebook string) string {
	view := "lab/tree/"
	if s.app.Notebook {
		view = "notebooks/"
	}
	return s.base + view + url.PathEscape(notebook) + "?token=" + url.QueryEscape(s.token)
}

// Close stops the server, its kernels and whatever they started.
func (s *Server) Close() {
	if s.Process != nil {
		s.Stop(10 * time.Second)
	}
	_ = s.scratch.Remove()
}
