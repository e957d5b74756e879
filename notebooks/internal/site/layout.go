package site

import (
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	_ "embed" // the layout, its style sheet and its script
	"encoding/base64"
	"html/template"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"queenslab/notebooks/internal/live"
	"queenslab/notebooks/internal/nbfile"
	"queenslab/queens/draw/figure"
)

var (
	//go:embed layout.html
	layoutText string
	//go:embed page.css
	styleSheet string
	//go:embed page.js
	script string
	//go:embed slides.css
	slidesStyle string
	//go:embed slides.js
	slidesScript string
)

var layoutTemplate = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Parse(layoutText))
})

// The ids that the layout uses.
const (
	mainID = "main-content"
	fileID = "notebook-file"
)

// The browser enforces what the pages promise, even of a trusted script.
const noRequests = "default-src 'none'; img-src data: blob:; media-src data: blob:; font-src data:; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'; "

// hashSource lets a policy allow one inline script.
func hashSource(script string) string {
	hash := sha256.Sum256([]byte(script))
	return " 'sha256-" + base64.StdEncoding.EncodeToString(hash[:]) + "'"
}

// layout returns the whole file for a page, or for the index if that is nil.
func (s *Site) layout(p *page) []byte {
	// A checkout on Windows may have changed the line ends, which the hash would notice.
	script := strings.ReplaceAll(script, "\r", "") + s.PreviewScript
	style := styleSheet
	if p != nil {
		script += "(() => {\n'use strict';\n" + figure.Compact(slidesScript) + "})();"
		style += figure.Compact(slidesStyle)
	}
	data := struct {
		Site                                 *Site
		Page                                 *page
		Several                              bool
		Policy, MainID, FileID, DownloadName string
		Style                                template.CSS
		Script, IndexScript                  template.JS
		// Gap holds the places of the body, the download and a live ending, which the template would
		// copy several times. It is random, so that no title can hold it.
		Gap string
	}{
		Site: s, Page: p, Several: len(s.Pages) > 1, MainID: mainID, FileID: fileID, Gap: rand.Text(), Style: template.CSS(style), Script: template.JS(script),
		Policy: noRequests + "script-src" + hashSource(script) + hashSource(figure.QuestionScript) + hashSource(stepperScript()),
	}
	if p == nil && s.runtime != nil {
		data.IndexScript = template.JS(live.IndexScript())
		data.Policy += hashSource(live.IndexScript())
	}
	var notebook []byte
	if p != nil {
		data.DownloadName, notebook = filepath.Base(p.path), p.shared.Marshal()
		if nbfile.IsMarkdown(p.path) {
			data.DownloadName = p.stem() + ".ipynb"
		}
		if p.trusted {
			data.Policy = noRequests + "frame-src data: blob:; connect-src data: blob:; script-src 'unsafe-inline' 'unsafe-eval' data: blob:"
		}
		data.Policy += p.liveSources()
	}
	if s.PreviewScript != "" || p != nil && p.plan != nil && s.runtimeName != "" {
		data.Policy = "connect-src 'self' data: blob:; " + strings.Replace(data.Policy, "connect-src data: blob:; ", "", 1)
	}
	var frame bytes.Buffer
	if err := layoutTemplate().Execute(&frame, data); err != nil {
		panic(err) // the template is ours, and a buffer takes every write
	}
	parts := bytes.Split(frame.Bytes(), []byte(data.Gap))
	content := append(make([]byte, sealSize), parts[0]...)
	if p != nil {
		content = slices.Grow(content, base64.StdEncoding.EncodedLen(len(notebook))+len(p.body)+frame.Len())
		content = append(content, p.body...)
		content = append(content, parts[1]...)
		content = base64.StdEncoding.AppendEncode(content, notebook)
		content = append(content, parts[2]...)
		content = append(content, p.liveEnding()...)
		content = append(content, parts[3]...)
	}
	copy(content, seal(content[sealSize:]))
	return content
}

// Number returns the "2" of the title "2. Backtracking", or "".
func (p *page) Number() string {
	number, _, found := strings.Cut(p.Title, ". ")
	if !found || len(number) > 2 || strings.Trim(number, "0123456789") != "" {
		return ""
	}
	return number
}

// Unnumbered returns the title without its Number.
func (p *page) Unnumbered() string {
	if p.Number() == "" {
		return p.Title
	}
	return p.Title[len(p.Number())+len(". "):]
}
