// Package live holds what makes a rendered page run its cells: the page's script
// and style, and the runtime, which is package wasm compiled and packed as a script.
package live

import (
	"embed"
	"encoding/ascii85"
	"encoding/json"
	"fmt"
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

func read(names ...string) string {
	var text strings.Builder
	for _, name := range names {
		data, _ := web.ReadFile("web/" + name)
		text.Write(data)
	}
	// A checkout on Windows may have changed the line ends, which a policy's hash would notice.
	return strings.ReplaceAll(text.String(), "\r", "")
}

// Script returns the page's script, whose files share one scope.
func Script() string {
	return "(() => {\n'use strict';\n" + read("dom.js", "runtime.js", "completion.js", "editor.js", "outputs.js", "store.js", "cell.js", "sheet.js", "files.js", "start.js") + "})();"
}

// Style returns the rules that a live page adds.
func Style() string { return read("live.css") }

// PlayerScript returns the one script that a cell's output may hold even in a page that is not trusted.
func PlayerScript() string {
	var player figure.Player
	player.Add("")
	_, rest, _ := strings.Cut(player.HTML(), "<script>")
	script, _, _ := strings.Cut(rest, "</script>")
	return script
}

// Runtime packs the gzipped program, and Go's script that supports it, as a script.
// A page on disk can load a script beside it, but fetch nothing.
func Runtime(program []byte, support string) []byte {
	worker, _ := json.Marshal(support + read("worker.js")) // which escapes "<"
	// Ascii85 is half a megabyte shorter than base64. Its digits that a string in a script cannot
	// hold become letters that it does not use, and its short form of zero is written out.
	digits := make([]byte, ascii85.MaxEncodedLen(len(program)))
	text := strings.NewReplacer(`"`, "v", "<", "w", `\`, "x", "z", "!!!!!").Replace(string(digits[:ascii85.Encode(digits, program)]))
	return fmt.Appendf(nil, `self.queenslabRuntime={worker:%s,program:"%s"}`, worker, text)
}
