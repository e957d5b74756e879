package ipynb

import (
	"encoding/json"
	"net/url"
	"strings"
)

// Copy returns a notebook for the same kernel with other cells, and no other metadata.
func (nb *Notebook) Copy(cells []*Cell) *Notebook {
	fresh := &Notebook{Cells: cells, Language: nb.Language, fields: object{"nbformat": []byte("4"), "nbformat_minor": []byte("5")}}
	fresh.SetMetadata("kernelspec", json.RawMessage(`{"display_name": "Go (Queens Lab)", "language": "go", "name": "queenslab"}`))
	for _, key := range []string{"kernelspec", "language_info"} {
		if value := nb.Metadata(key); value != nil {
			fresh.SetMetadata(key, value)
		}
	}
	return fresh
}

// Metadata returns one entry of the notebook's metadata, or nil.
func (nb *Notebook) Metadata(key string) json.RawMessage { return nb.metadata()[key] }

// SetMetadata sets one entry, to anything that can be JSON.
func (nb *Notebook) SetMetadata(key string, value any) {
	entries := nb.metadata()
	entries[key] = encode(value, "")
	nb.fields["metadata"] = encode(entries, "")
}

func (nb *Notebook) metadata() (entries object) {
	if json.Unmarshal(nb.fields["metadata"], &entries) != nil || entries == nil {
		return object{}
	}
	return entries
}

// NewCell returns a cell that has never been run.
func NewCell(kind, id, source string, tags []string) *Cell {
	c := &Cell{ID: id, Type: kind, Source: source, Tags: tags, fields: object{
		"cell_type": encode(kind, ""), "id": encode(id, ""), "source": encode(Text(source), ""), "metadata": []byte("{}"),
	}}
	if tags != nil {
		c.fields["metadata"] = encode(map[string]any{"tags": tags}, "")
	}
	if kind == "code" {
		c.SetOutputs(0, nil)
	}
	return c
}

// SetSource replaces the cell's text.
func (c *Cell) SetSource(source string) {
	c.Source, c.fields["source"] = source, encode(Text(source), "")
}

// Copy returns a cell with other text. It keeps only the tags, the folds, its place among slides, and the attachments that this text shows.
func (c *Cell) Copy(id, source string) *Cell {
	fresh := NewCell(c.Type, id, source, c.Tags)
	fresh.origin = c.origin
	metadata := map[string]any{}
	if kind := c.SlideType(); kind != "" {
		metadata["slideshow"] = map[string]string{"slide_type": kind}
	}
	if c.Tags != nil {
		metadata["tags"] = c.Tags
	}
	if c.CollapsesSection() {
		metadata["jp-MarkdownHeadingCollapsed"] = true
	}
	// A cell whose solution was cut is for the student to fill, so it must be open.
	if c.display().Jupyter.SourceHidden && strings.TrimSpace(source) == strings.TrimSpace(c.Source) {
		metadata["jupyter"] = map[string]bool{"source_hidden": true}
	}
	fresh.fields["metadata"] = encode(metadata, "")
	var attachments object
	_ = json.Unmarshal(c.fields["attachments"], &attachments) // most cells have none
	for name := range attachments {
		if !strings.Contains(source, "attachment:"+name) && !strings.Contains(source, "attachment:"+url.PathEscape(name)) {
			delete(attachments, name)
		}
	}
	if len(attachments) > 0 {
		fresh.fields["attachments"] = encode(attachments, "")
	}
	return fresh
}
