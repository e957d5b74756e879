// Package preview shows pages in a browser while their notebooks are being written.
//
// [Watch] notices each save, an [OutputCache] runs only the cells that the save can
// have changed, and a [Server] holds the pages. Each page has a [Script], which
// asks the server for news and loads the page again when there is a new edition.
package preview

import (
	"crypto/rand"
	_ "embed" // the script
	"encoding/json"
	"fmt"
	"mime"
	"net"
	"net/http"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"queenslab/notebooks/internal/site"
	"queenslab/queens/draw/figure"
)

//go:embed reload.js
var script string

// Script returns what each served page must run.
func Script() string { return "(() => {\n'use strict';\n" + figure.Compact(script) + "})();" }

// A Server serves the latest pages from memory, to this machine alone.
type Server struct {
	// Address has a secret in it, since the pages may hold solutions and other users can reach the port.
	Address string

	server  *http.Server
	mu      sync.Mutex
	files   []site.File
	edition int    // counts the sets of files
	problem string // with the last save
}

// Serve starts a server that has no pages yet. The caller must Close it.
func Serve() (*Server, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("cannot serve the pages: %w", err)
	}
	folder := "/" + strings.ToLower(rand.Text()) + "/"
	s := &Server{Address: "http://" + listener.Addr().String() + folder}
	routes := http.NewServeMux()
	routes.HandleFunc("GET "+folder+"news", s.serveNews)
	routes.HandleFunc("GET "+folder+"{name...}", s.serveFile)
	s.server = &http.Server{Handler: routes, ReadHeaderTimeout: time.Minute}
	go func() { _ = s.server.Serve(listener) }() // until Close
	return s, nil
}

// Close stops the server.
func (s *Server) Close() { _ = s.server.Close() }

// Publish replaces the pages, unless there are no new ones, and has them show the problem, unless that is nil.
func (s *Server) Publish(files []site.File, problem error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if files != nil {
		s.files = files
		s.edition++
	}
	s.problem = ""
	if problem != nil {
		s.problem = problem.Error()
	}
}

func (s *Server) serveNews(w http.ResponseWriter, _ *http.Request) {
	s.mu.Lock()
	news := map[string]string{"edition": strconv.Itoa(s.edition), "problem": s.problem}
	s.mu.Unlock()
	w.Header().Set("Cache-Control", "no-store")
	_ = json.NewEncoder(w).Encode(news) // the page asks again
}

func (s *Server) serveFile(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	files, edition := s.files, s.edition
	s.mu.Unlock()
	name := r.PathValue("name")
	if name == "" {
		name = frontPage(files)
	}
	w.Header().Set("Cache-Control", "no-cache")
	// A page learns from this which edition it is, so that it cannot miss one that comes while it loads.
	w.Header().Set("Server-Timing", fmt.Sprint("edition;desc=", edition))
	switch i := slices.IndexFunc(files, func(f site.File) bool { return f.Name == name }); {
	case files == nil:
		fmt.Fprint(w, `<!doctype html><meta charset="utf-8"><title>Queens Lab</title><p>The pages are not made yet.</p><script>`+Script()+"</script>")
	case i < 0:
		http.NotFound(w, r)
	default:
		w.Header().Set("Content-Type", mime.TypeByExtension(path.Ext(name)))
		_, _ = w.Write(files[i].Content) // the browser may have moved on
	}
}

// frontPage is the index, unless that would list only one page.
func frontPage(files []site.File) string {
	pages := slices.DeleteFunc(slices.Clone(files), func(f site.File) bool { return !f.IsNotebook })
	if len(pages) == 1 {
		return pages[0].Name
	}
	return site.Index
}
