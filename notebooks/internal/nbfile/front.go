package nbfile

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"queenslab/notebooks/internal/ipynb"
)

// Front matter is YAML between two lines of three hyphens. As in Jupytext, what stands under
// the key jupyter is the notebook's metadata, and the rest is a raw cell at the notebook's top.

const rule = "---"

var yamlKey = regexp.MustCompile(`(?m)^[\w-]+:(\s|$)`)

// frontMatterEnd returns the index of the line that closes the front matter, or 0 if the lines start with none.
func frontMatterEnd(lines []string) int {
	isRule := func(line string) bool { return strings.TrimRight(line, " \t") == rule }
	if len(lines) < 3 || !isRule(lines[0]) || isBlank(lines[1]) { // a blank line follows a horizontal rule
		return 0
	}
	end := 1 + slices.IndexFunc(lines[1:], isRule)
	if !yamlKey.MatchString(strings.Join(lines[:end], "\n")) {
		return 0
	}
	return end
}

// frontMatter reads the front matter, if there is any, and returns the notebook's metadata.
func (r *reader) frontMatter() (map[string]any, error) {
	end := frontMatterEnd(r.lines)
	if end == 0 {
		return map[string]any{}, nil
	}
	var front struct{ Jupyter map[string]any }
	// With the first rule in place, the parser's line numbers are the file's.
	if err := yaml.Unmarshal([]byte(strings.Join(r.lines[:end], "\n")), &front); err != nil {
		return nil, fmt.Errorf("its front matter is not valid YAML: %s", strings.TrimPrefix(err.Error(), "yaml: "))
	}
	var others []string
	inJupyter := false
	for _, line := range r.lines[1:end] {
		if line != "" && line[0] != ' ' {
			inJupyter = strings.HasPrefix(line, "jupyter:")
		}
		if !inJupyter {
			others = append(others, line)
		}
	}
	if others != nil {
		r.blocks = append(r.blocks, block{"raw", rule + "\n" + strings.Join(others, "\n") + "\n" + rule, map[string]any{}, 1})
	}
	r.next = end + 1
	metadata := map[string]any{}
	maps.Copy(metadata, front.Jupyter)
	settings := section(metadata, "jupytext")
	format := section(settings, "text_representation")
	if name, named := format["format_name"]; named && name != "markdown" {
		return nil, fmt.Errorf("it is in Jupytext's format %v, and only markdown is read; \"jupytext --to md\" converts it", name)
	}
	if version, ok := format["format_version"]; ok && !strings.HasPrefix(fmt.Sprint(version), "1.") {
		return nil, errors.New("it is in a newer version of Jupytext's Markdown format than 1.3")
	}
	delete(settings, "text_representation")
	if len(settings) == 0 {
		delete(metadata, "jupytext")
	}
	return metadata, nil
}

// section returns the object under a key, which it adds if there is none.
func section(metadata map[string]any, key string) map[string]any {
	inner, ok := metadata[key].(map[string]any)
	if !ok {
		inner = map[string]any{}
		metadata[key] = inner
	}
	return inner
}

// completeKernel fills in what Jupyter requires of the kernel's description, and returns its language.
func completeKernel(metadata map[string]any) string {
	if name, isText := metadata["kernelspec"].(string); isText {
		metadata["kernelspec"] = map[string]any{"name": name}
	}
	spec := section(metadata, "kernelspec")
	field := func(key string) string { text, _ := spec[key].(string); return text }
	if field("name") == "" {
		spec["name"], spec["display_name"] = "queenslab", "Go (Queens Lab)"
	}
	spec["display_name"] = cmp.Or(field("display_name"), field("name"))
	spec["language"] = cmp.Or(field("language"), "go")
	return strings.ToLower(field("language"))
}

// FrontMatter reports whether the notebook's first cell is front matter, and returns the title in it.
func FrontMatter(nb *ipynb.Notebook) (title string, found bool) {
	if len(nb.Cells) == 0 || nb.Cells[0].Type == "code" {
		return "", false
	}
	lines := strings.Split(strings.TrimSpace(nb.Cells[0].Source), "\n")
	end := frontMatterEnd(lines)
	var front struct{ Title string }
	if end == 0 || end != len(lines)-1 || yaml.Unmarshal([]byte(strings.Join(lines[:end], "\n")), &front) != nil {
		return "", false
	}
	return front.Title, true
}
