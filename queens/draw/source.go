package draw

import (
	"fmt"
	"io/fs"
	"regexp"
	"strings"

	"queenslab/queens/draw/figure"
	"queenslab/queens/internal/source"
)

// Source shows functions, methods and types of package queens as they are
// written, with their comments. Name them as "Crossover", "Rand.Mutate" or
// "crossfill". It panics on a name that the package does not declare.
func Source(names ...string) Picture {
	var markup, texts []string
	for _, name := range names {
		file, first, code := findSource(name)
		var rows []string
		for i, line := range figure.Highlight(code, nil) {
			rows = append(rows, figure.Line(fmt.Sprintf("%4d ", first+i), line, ""))
		}
		markup = append(markup, `<div style="opacity:0.7;font-size:12px">queens/`+file+"</div>"+figure.Listing(rows...))
		texts = append(texts, fmt.Sprintf("queens/%s:%d\n%s", file, first, code))
	}
	return Picture{body: fixed(markup...), text: strings.Join(texts, "\n\n")}
}

// findSource relies on gofmt's layout, which spares every cell a Go parser.
func findSource(name string) (file string, line int, code string) {
	name = strings.TrimPrefix(name, "queens.")
	start := `(?:func|type) ` + regexp.QuoteMeta(name) + `[ (\[]`
	if receiver, method, ok := strings.Cut(name, "."); ok {
		start = `func \((?:\w+ )?\*?` + regexp.QuoteMeta(receiver) + `\) ` + regexp.QuoteMeta(method) + `\(`
	}
	declaration := regexp.MustCompile(`(?m)^(?://.*\n)*` + start + `(?:.*[{,]\n(?s:.*?)^\}$|.*)`)
	files, _ := fs.Glob(source.Files, "*.go")
	for _, file := range files {
		data, _ := source.Files.ReadFile(file) // it was just listed
		if strings.HasSuffix(file, "_test.go") {
			continue
		}
		text := strings.ReplaceAll(string(data), "\r", "")
		if at := declaration.FindStringIndex(text); at != nil {
			return file, 1 + strings.Count(text[:at[0]], "\n"), text[at[0]:at[1]]
		}
	}
	panic(fmt.Sprintf(`draw.Source: package queens declares no function or type %q; name a method as in "Board.Attacks"`, name))
}
