package nbfile

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"queenslab/internal/text"
	"queenslab/notebooks/internal/ipynb"
)

// A block is a cell as Markdown holds it.
type block struct {
	kind     string // "code", "markdown" or "raw"
	source   string
	metadata map[string]any
	line     int // of the source's first line, from 1
}

var (
	fenceStart   = regexp.MustCompile("^(```+|~~~+)\\s*([^\\s`{]*)([^`]*)$")
	regionStart  = regexp.MustCompile(`^<!--\s*#(region|markdown|md|raw)(\s.*|)-->\s*$`)
	commentStart = regexp.MustCompile(`^ {0,3}<!--`)
	// Jupytext hides GoNB's %% lines in comments, even in Markdown.
	escapedMain = regexp.MustCompile(`(?m)^(//[ \t]*)?//gonb:%%`)
)

func parseMarkdown(content []byte) (*ipynb.Notebook, error) {
	content, err := text.Decode(content)
	if err != nil || !utf8.Valid(content) || slices.Contains(content, 0) {
		return nil, errors.New("it is not UTF-8 text")
	}
	whole := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(content))
	if _, err := ipynb.Parse(content); err == nil {
		return nil, errors.New("it is a Jupyter notebook under a Markdown name; rename it to end in .ipynb")
	}
	r := reader{lines: strings.Split(strings.TrimSuffix(escapedMain.ReplaceAllString(whole, "$1%%"), "\n"), "\n")}
	metadata, err := r.frontMatter()
	if err != nil {
		return nil, err
	}
	r.language = completeKernel(metadata)
	if err := r.readBlocks(); err != nil {
		return nil, err
	}
	return assemble(metadata, r.blocks)
}

// A reader divides a file's lines into blocks.
type reader struct {
	lines    []string
	next     int    // the index of the first line that is not yet read
	language string // of the fences that are cells
	blocks   []block
}

func isBlank(line string) bool { return strings.TrimSpace(line) == "" }

func (r *reader) readBlocks() error {
	for r.next < len(r.lines) {
		var err error
		switch line := r.lines[r.next]; {
		case isBlank(line):
			r.next++
		case regionStart.MatchString(line):
			err = r.region()
		case r.startsCode(line):
			err = r.code()
		default:
			err = r.text()
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) startsCode(line string) bool {
	fence := fenceStart.FindStringSubmatch(line)
	return fence != nil && line[0] == '`' && strings.EqualFold(fence[2], r.language) && !slices.Contains(strings.Fields(fence[3]), ".noeval")
}

// enclosed adds the block between the next line, which has its options, and the line at end.
func (r *reader) enclosed(kind, options string, end int) error {
	metadata, err := parseOptions(options)
	if err != nil {
		return fmt.Errorf("line %d: %w", r.next+1, err)
	}
	r.blocks = append(r.blocks, block{kind, strings.Join(r.lines[r.next+1:end], "\n"), metadata, r.next + 2})
	r.next = end + 1
	return nil
}

func (r *reader) region() error {
	start := regionStart.FindStringSubmatch(r.lines[r.next])
	length := slices.IndexFunc(r.lines[r.next:], func(line string) bool { return endsRegion(line, start[1]) })
	if length < 0 {
		return fmt.Errorf("line %d: this cell has no line <!-- #end%s --> to end it", r.next+1, start[1])
	}
	kind := "markdown"
	if start[1] == "raw" {
		kind = "raw"
	}
	return r.enclosed(kind, start[2], r.next+length)
}

func endsRegion(line, name string) bool {
	return strings.HasPrefix(line, "<!--") && strings.Join(strings.Fields(line), "") == "<!--#end"+name+"-->"
}

func (r *reader) code() error {
	end, err := r.endOfFence(r.next)
	if err != nil {
		return err
	}
	return r.enclosed("code", fenceStart.FindStringSubmatch(r.lines[r.next])[3], end)
}

// endOfFence returns the index of the line that closes a fenced block. If a block
// is left open, the cells below it would silently become a part of it, so that is an error.
func (r *reader) endOfFence(start int) (int, error) {
	fence := fenceStart.FindStringSubmatch(r.lines[start])[1]
	for i := start + 1; i < len(r.lines); i++ {
		line := r.lines[i]
		if strings.HasPrefix(line, fence) && isBlank(strings.TrimLeft(line, fence[:1])) {
			return i, nil
		}
		if strings.HasPrefix(line, fence) && r.startsCode(line) {
			return 0, fmt.Errorf("line %d: this block has no %s to close it before the next one starts, on line %d", start+1, fence, i+1)
		}
	}
	return 0, fmt.Errorf("line %d: this block has no %s to close it, at the start of a line", start+1, fence)
}

// opensComment reports whether a line starts an HTML comment that goes on below it.
func opensComment(line string) bool {
	return commentStart.MatchString(line) && strings.LastIndex(line, "<!--") > strings.LastIndex(line, "-->")
}

// endOfComment returns the index of the line that closes a comment. An editor's preview
// hides all that is inside, so a block there must not become a cell, and be published.
func (r *reader) endOfComment(start int) (int, error) {
	for i := start + 1; i < len(r.lines); i++ {
		if strings.Contains(r.lines[i], "-->") && !opensComment(r.lines[i]) {
			return i, nil
		}
	}
	return 0, fmt.Errorf("line %d: this comment has no --> to close it", start+1)
}

// text adds a text cell, which ends at another cell or at two blank lines.
func (r *reader) text() error {
	start, end := r.next, r.next // end is past its last line that is not blank
	for ; r.next < len(r.lines); r.next++ {
		line := r.lines[r.next]
		if isBlank(line) {
			continue
		}
		isIndented := strings.HasPrefix(line, "    ") // so it goes on with a list, or with a listing
		if r.startsCode(line) || regionStart.MatchString(line) || r.next-end >= 2 && !isIndented {
			break
		}
		var err error
		if fenceStart.MatchString(line) {
			r.next, err = r.endOfFence(r.next)
		} else if opensComment(line) {
			r.next, err = r.endOfComment(r.next)
		}
		if err != nil {
			return err
		}
		end = r.next + 1
	}
	r.blocks = append(r.blocks, block{"markdown", strings.Join(r.lines[start:end], "\n"), map[string]any{}, start + 1})
	return nil
}

// assemble makes the notebook through its JSON, so that it is just what its .ipynb file would give.
func assemble(metadata map[string]any, blocks []block) (*ipynb.Notebook, error) {
	ids, err := cellIDs(blocks)
	if err != nil {
		return nil, err
	}
	cells := []map[string]any{}
	for i, b := range blocks {
		delete(b.metadata, "id")
		cell := map[string]any{"cell_type": b.kind, "id": ids[i], "metadata": b.metadata, "source": ipynb.Text(b.source)}
		if b.kind == "code" {
			cell["execution_count"], cell["outputs"] = nil, []any{}
		}
		cells = append(cells, cell)
	}
	content, err := compactJSON(map[string]any{"nbformat": 4, "nbformat_minor": 5, "metadata": metadata, "cells": cells})
	if err != nil {
		return nil, fmt.Errorf("its front matter has something under jupyter that a notebook cannot hold: %w", err)
	}
	nb, err := ipynb.Parse([]byte(content))
	if err != nil {
		return nil, err
	}
	for i, b := range blocks {
		nb.Cells[i].SetFileLine(b.line)
	}
	return nb, nil
}

func compactJSON(value any) (string, error) {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return strings.TrimSpace(out.String()), err
}
