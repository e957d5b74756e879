package ipynb

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

// Title returns the title in the notebook's metadata, or "".
func (nb *Notebook) Title() string {
	var metadata struct{ Title string }
	_ = json.Unmarshal(nb.fields["metadata"], &metadata) // odd metadata only hides the title
	return metadata.Title
}

// Kernel returns the name of the kernel that the notebook was saved with, or "".
func (nb *Notebook) Kernel() string {
	var spec struct{ Name string }
	_ = json.Unmarshal(nb.Metadata("kernelspec"), &spec) // odd metadata only hides the name
	return spec.Name
}

// Attachment returns a file that was pasted into a Markdown cell, or nil.
func (c *Cell) Attachment(name string) Bundle {
	if c.attachments == nil {
		_ = json.Unmarshal(c.fields["attachments"], &c.attachments) // then there are none
	}
	return c.attachments[name]
}

type displayMetadata struct {
	Format      string
	RawMIMEType string `json:"raw_mimetype"`
	Collapsed   bool
	Section     any `json:"jp-MarkdownHeadingCollapsed"`
	OldSection  any `json:"heading_collapsed"`
	Slideshow   struct {
		Type string `json:"slide_type"`
	}
	Jupyter struct {
		SourceHidden  bool `json:"source_hidden"`
		OutputsHidden bool `json:"outputs_hidden"`
	}
}

func (c *Cell) display() (m displayMetadata) {
	_ = json.Unmarshal(c.fields["metadata"], &m) // a field of the wrong type is left out
	return m
}

// SlideType returns the cell's part in Jupyter's slide shows: slide, subslide, fragment, skip, notes, or "" for none.
func (c *Cell) SlideType() string {
	if kind := c.display().Slideshow.Type; slices.Contains([]string{"slide", "subslide", "fragment", "skip", "notes"}, kind) {
		return kind
	}
	return ""
}

// RawFormat returns the MIME type of a raw cell, or "".
func (c *Cell) RawFormat() string {
	m := c.display()
	if m.Format != "" {
		return m.Format
	}
	return m.RawMIMEType
}

// Marked reports whether the cell has a tag such as remove-input, in any of the
// spellings in use: remove_input and Remove-Inputs count too.
func (c *Cell) Marked(tag string) bool {
	return slices.ContainsFunc(c.Tags, func(t string) bool {
		return strings.TrimSuffix(strings.ReplaceAll(strings.ToLower(strings.TrimSpace(t)), "_", "-"), "s") == tag
	})
}

// Folded says which parts of the cell its author hid, by a tag or in JupyterLab.
func (c *Cell) Folded() (input, output bool) {
	m := c.display()
	return c.Marked("hide-input") || m.Jupyter.SourceHidden, c.Marked("hide-output") || m.Jupyter.OutputsHidden || m.Collapsed
}

// withoutRepeats drops each SVG form that only repeats the images in its display's HTML, as
// those of package show do. They would add a third to a lesson's page. It reports whether there was one.
func withoutRepeats(outputs []Output) (found bool) {
	for i, o := range outputs {
		// The HTML is searched as JSON, since decoding it is slow.
		if o.Data["image/svg+xml"] != nil && bytes.Contains(o.Data["text/html"], []byte(`src=\"data:image/svg+xml`)) {
			outputs[i].Data, found = maps.Clone(o.Data), true
			delete(outputs[i].Data, "image/svg+xml")
		}
	}
	return found
}

// CollapsesSection reports whether its author collapsed the cells under this heading.
func (c *Cell) CollapsesSection() bool {
	m := c.display()
	return m.Section == true || m.OldSection == true || m.OldSection == "true"
}

// Shared returns a copy without what the remove-… tags name, perhaps with no code, and
// with "\n" for line ends. It also gives each remaining cell's position in nb, from 1.
func (nb *Notebook) Shared(noCode bool) (shared *Notebook, positions []int) {
	shared = &Notebook{Language: nb.Language, fields: maps.Clone(nb.fields)}
	removed := false
	for i, original := range nb.Cells {
		c := *original
		if c.Marked("remove-cell") || c.Type != "code" && c.Marked("remove-input") {
			removed = true
			continue
		}
		c.fields = maps.Clone(c.fields)
		if c.Marked("remove-input") || noCode && c.Type == "code" {
			c.Source = ""
		}
		c.fields["source"] = encode(Text(c.Source), "")
		c.Outputs = slices.DeleteFunc(slices.Clone(c.Outputs), func(o Output) bool {
			return c.Marked("remove-output") || o.Type == "stream" && c.Marked("remove-"+o.Stream)
		})
		removed = removed || len(c.Outputs) < len(original.Outputs)
		if withoutRepeats(c.Outputs) || len(c.Outputs) < len(original.Outputs) {
			c.fields["outputs"] = encode(c.Outputs, "")
		}
		shared.Cells, positions = append(shared.Cells, &c), append(positions, i+1)
	}
	// The saved state of widgets can hold a copy of a removed output.
	var metadata object
	if removed && json.Unmarshal(shared.fields["metadata"], &metadata) == nil && metadata["widgets"] != nil {
		delete(metadata, "widgets")
		shared.fields["metadata"] = encode(metadata, "")
	}
	return shared, positions
}
