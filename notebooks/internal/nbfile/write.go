package nbfile

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"queenslab/notebooks/internal/ipynb"
)

// runState is the cell metadata that only describes a past run, and so goes with the outputs.
var runState = []string{"autoscroll", "collapsed", "scrolled", "trusted", "execution", "ExecuteTime", "lines_to_next_cell"}

func marshalMarkdown(nb *ipynb.Notebook) ([]byte, error) {
	var file struct {
		Metadata map[string]any
		Cells    []struct {
			Metadata    map[string]any
			Attachments map[string]ipynb.Bundle
		}
	}
	if err := json.Unmarshal(nb.Marshal(), &file); err != nil {
		return nil, fmt.Errorf("its metadata is damaged: %w", err)
	}
	metadata := map[string]any{}
	maps.Copy(metadata, file.Metadata)
	if nb.Language != "" {
		section(metadata, "kernelspec")["language"] = nb.Language
	}
	language := completeKernel(metadata)

	var out bytes.Buffer
	out.WriteString(rule + "\n")
	first := 0
	if _, found := FrontMatter(nb); found && nb.Cells[0].Type == "raw" && len(file.Cells[0].Metadata) == 0 && !strings.Contains(nb.Cells[0].Source, "\njupyter:") {
		lines := strings.Split(strings.TrimSpace(nb.Cells[0].Source), "\n")
		out.WriteString(strings.Join(lines[1:len(lines)-1], "\n") + "\n")
		first = 1
	}
	if err := writeMetadata(&out, metadata); err != nil {
		return nil, err
	}
	out.WriteString(rule + "\n")

	afterBareText := false
	usedIDs := map[any]bool{}
	for i := first; i < len(nb.Cells); i++ {
		b := blockOf(nb.Cells[i], file.Cells[i].Metadata, file.Cells[i].Attachments)
		if id, _ := b.metadata["id"].(string); usedIDs[id] || !validID.MatchString(id) {
			delete(b.metadata, "id")
		}
		usedIDs[b.metadata["id"]] = true
		text, err := b.format(language)
		if err != nil {
			return nil, fmt.Errorf("cell %d: %w", i+1, err)
		}
		if afterBareText && b.isBareText() {
			out.WriteString("\n")
		}
		out.WriteString("\n" + text + "\n")
		afterBareText = b.isBareText()
	}
	return out.Bytes(), nil
}

func writeMetadata(out *bytes.Buffer, metadata map[string]any) error {
	delete(metadata, "language_info") // a kernel supplies these two
	delete(metadata, "widgets")
	settings := section(metadata, "jupytext")
	settings["text_representation"] = map[string]any{"extension": ".md", "format_name": "markdown", "format_version": "1.3"}
	if len(metadata) > 2 { // or Jupytext would keep only the kernel and its own settings, and lose a worksheet's checks
		settings["notebook_metadata_filter"] = "all,-language_info"
	}
	encoder := yaml.NewEncoder(out)
	encoder.SetIndent(2)
	return encoder.Encode(map[string]any{"jupyter": withQuotedLines(metadata)})
}

// withQuotedLines has each string of several lines written on one. Jupytext would
// take a line that starts with <!-- for a comment round the front matter.
func withQuotedLines(value any) any {
	switch value := value.(type) {
	case map[string]any:
		for key, inner := range value {
			value[key] = withQuotedLines(inner)
		}
	case []any:
		for i, inner := range value {
			value[i] = withQuotedLines(inner)
		}
	case string:
		if strings.Contains(value, "\n") {
			return &yaml.Node{Kind: yaml.ScalarNode, Style: yaml.DoubleQuotedStyle, Value: value}
		}
	}
	return value
}

func blockOf(c *ipynb.Cell, metadata map[string]any, attachments map[string]ipynb.Bundle) block {
	b := block{kind: c.Type, source: withPicturesInline(c.Source, attachments), metadata: map[string]any{}}
	maps.Copy(b.metadata, metadata)
	for _, key := range runState {
		delete(b.metadata, key)
	}
	if len(c.Tags) == 0 {
		delete(b.metadata, "tags")
	}
	// Readers' work is kept by the ids of the cells that they can edit.
	isEditable := c.Type == "code" || essayHeader.MatchString(c.Source)
	if isEditable && b.metadata["id"] == nil && !strings.HasPrefix(c.ID, derivedID(b)) {
		b.metadata["id"] = c.ID
	}
	return b
}

// withPicturesInline replaces each reference to a pasted picture by the picture, since Markdown has no attachments.
func withPicturesInline(text string, attachments map[string]ipynb.Bundle) string {
	names := slices.SortedFunc(maps.Keys(attachments), func(a, b string) int { return len(b) - len(a) }) // one may start another
	for _, name := range names {
		for _, mime := range slices.Sorted(maps.Keys(attachments[name])) {
			data, _ := attachments[name].Text(mime)
			if strings.Contains(data, "<") {
				data = base64.StdEncoding.EncodeToString([]byte(data))
			}
			address := "data:" + mime + ";base64," + strings.Join(strings.Fields(data), "")
			text = strings.NewReplacer("attachment:"+name, address, "attachment:"+url.PathEscape(name), address).Replace(text)
		}
	}
	return text
}

// isBareText reports whether the block needs no region round it to be read as the one text cell that it is.
func (b block) isBareText() bool {
	lines := strings.Split(b.source, "\n")
	if b.kind != "markdown" || len(b.metadata) > 0 || isBlank(lines[len(lines)-1]) || isBlank(lines[0]) {
		return false
	}
	for i, line := range lines {
		// Jupytext can miss the end of a cell that has an indented line.
		if strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~") || strings.HasPrefix(line, "    ") && (i == 0 || isBlank(lines[i-1])) ||
			regionStart.MatchString(line) || opensComment(line) || isBlank(line) && isBlank(lines[i-1]) {
			return false
		}
	}
	return true
}

func (b block) format(language string) (string, error) {
	lines := strings.Split(b.source, "\n")
	if b.kind == "code" {
		fence := "```"
		for slices.ContainsFunc(lines, func(line string) bool { return strings.HasPrefix(line, fence) }) {
			fence += "`"
		}
		return fence + language + formatOptions(b.metadata) + "\n" + b.source + "\n" + fence, nil
	}
	if b.isBareText() {
		return b.source, nil
	}
	names := map[string][]string{"markdown": {"region", "markdown", "md"}, "raw": {"raw"}}[b.kind]
	if names == nil {
		return "", fmt.Errorf("Markdown has no cells of the type %.30q", b.kind) //nolint:staticcheck // a proper name
	}
	for _, name := range names {
		if !slices.ContainsFunc(lines, func(line string) bool { return endsRegion(line, name) }) {
			return fmt.Sprintf("<!-- #%s%s -->\n%s\n<!-- #end%[1]s -->", name, formatOptions(b.metadata), b.source), nil
		}
	}
	return "", fmt.Errorf("it holds the line <!-- #end%s -->, which would end it in Markdown", names[0])
}
