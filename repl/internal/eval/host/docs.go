package host

import (
	"compress/gzip"
	"encoding/json"

	"queenslab/repl/internal/eval/host/catalog"
)

// Docs returns a package's documentation by name: "" for the package itself,
// "Name" for a member and "Type.Method" for a method.
func Docs(entry catalog.Entry) (map[string]string, error) {
	file, err := data.Open("data/" + entry.File(".doc.gz"))
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	text, err := gzip.NewReader(file)
	if err != nil {
		return nil, err
	}
	var docs map[string]string
	return docs, json.NewDecoder(text).Decode(&docs)
}

// Builtin is the entry under which the predeclared names are documented.
var Builtin = catalog.Entry{Path: "builtin"}
