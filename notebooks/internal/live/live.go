// Package live holds what makes a rendered page run its cells: the page's script
// and style, and the runtime, which is package wasm compiled and packed as a script.
//
// The script owns the notebook, the reader's work and the files. Go runs in a Web Worker,
// which is told all that it needs with each request, and so can be ended at any time.
package live

import (
	"embed"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"queenslab/queens/draw/figure"
)

//go:embed web
var web embed.FS

// Playground is the notebook whose page is the Go prompt.
//
//go:embed playground.ipynb
var Playground []byte

// Program is the package that the runtime is built from.
const Program = "queenslab/notebooks/internal/live/wasm"

func concatenate(names ...string) string {
	var text strings.Builder
	for _, name := range names {
		data, _ := web.ReadFile("web/" + name)
		text.Write(data)
	}
	// This also undoes the line ends of a checkout on Windows, which a policy's hash would notice.
	return figure.Compact(text.String())
}

// Script returns the page's script, whose files share one scope.
func Script() string {
	return "(() => {\n'use strict';\n" + concatenate(
		"dom.js", "runtime.js", "folder.js", "completion.js", "editor.js", "outputs.js", "pictures.js", "progress.js", "store.js", "renamed.js",
		"displays.js", "answers.js", "dependencies.js",
		"essay.js", "cell.js", "sheet.js", "files.js", "saved.js", "afresh.js", "paper.js", "start.js",
	) + "})();"
}

// IndexScript returns the script with which a live site's index shows the exercises that are done.
func IndexScript() string {
	return "(() => {\n'use strict';\n" + concatenate("progress.js") + "for (const event of ['pageshow', 'storage', 'visibilitychange']) addEventListener(event, showProgress);\n})();"
}

// Style returns the rules that a live page adds.
func Style() string { return concatenate("live.css") }

// Runtime packs the gzipped program, and Go's script that supports it, as a script.
// A page on disk can load a script beside it, but fetch nothing.
func Runtime(program []byte, support string) []byte {
	worker, _ := json.Marshal(support + concatenate("clock.js", "disk.js", "worker.js")) // which escapes "<"
	return fmt.Appendf(nil, `self.queenslabRuntime={worker:%s,size:%d,digits:"%s",program:"%s"}`, worker, len(program), digits, pack(program))
}

// digits are the 116 one-byte characters that a string in a page's script holds as they are.
var digits = func() (list []byte) {
	for c := range byte(127) {
		if !strings.ContainsRune("\x00\t\n\v\f\r\x1a\x1b\"<\\", rune(c)) {
			list = append(list, c)
		}
	}
	return list
}()

// pack writes every six bytes as seven digits, the lowest first. That makes a page a megabyte smaller than base64 would.
func pack(data []byte) (text []byte) {
	for group := range slices.Chunk(data, 6) {
		var padded [8]byte
		copy(padded[:], group)
		value := binary.LittleEndian.Uint64(padded[:])
		for range 7 {
			text = append(text, digits[value%uint64(len(digits))])
			value /= uint64(len(digits))
		}
	}
	return text
}
