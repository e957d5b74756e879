package site

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"queenslab/notebooks/internal/ipynb"
	"queenslab/notebooks/internal/site/highlight"
)

// renderCell returns the current cell as one element, which bears its index in the page's notebook.
func (p *page) renderCell(index int) string {
	c := p.cell
	foldInput, foldOutput := c.Folded()
	var input, output string
	class := "prose"
	switch format := c.RawFormat(); {
	case !among(c.Type, " code markdown raw "):
		input = p.placeholder("This cell's type, "+shorten(c.Type, 30)+", is unknown, so only its source is shown.", c.Source)
	case strings.TrimSpace(c.Source) == "" || c == p.frontMatter:
	case c.Type == "code":
		input = listing(cmp.Or(p.source.Notebook.Language, "go"), c.Source)
	case c.Type == "markdown" || format == "text/markdown":
		input = p.markdown(c.Source, true)
	case format == "text/html":
		input = (&fragment{page: p, isCell: true}).render(c.Source)
	default:
		input = `<pre class="raw">` + "\n" + escape(c.Source) + "</pre>"
	}
	if c.Type == "code" {
		class = "code"
		label := "Code"
		if strings.HasPrefix(c.Source, "// CHECK ") {
			label = "The check’s code"
		}
		input = fold(foldInput, label, input)
		output = fold(foldOutput, "Output", within("outputs", p.renderOutputs(c.Outputs)))
	} else {
		input = fold(foldInput, "Text", input)
	}
	attributes := fmt.Sprintf(`data-cell="%d"`, index)
	if kind := c.SlideType(); kind != "" {
		attributes += ` data-slide="` + kind + `"`
	}
	if input+output == "" {
		return "<div " + attributes + " hidden></div>\n"
	}
	return fmt.Sprintf(`<div %s class="cell %s">%s</div>`+"\n", attributes, class, fold(c.Marked("hide-cell"), "Hidden cell", input+output))
}

func within(class, markup string) string {
	if markup == "" {
		return ""
	}
	return `<div class="` + class + `">` + markup + "</div>\n"
}

func fold(folded bool, label, markup string) string {
	if !folded || markup == "" {
		return markup
	}
	return `<details class="fold"><summary>` + label + "</summary>" + markup + "</details>"
}

func (p *page) renderOutputs(outputs []ipynb.Output) string {
	var out strings.Builder
	for i := 0; i < len(outputs); i++ {
		switch o := outputs[i]; o.Type {
		case "stream":
			// A colour or a progress bar can go on from one piece to the next.
			text := []string{string(o.Text)}
			for ; i+1 < len(outputs) && outputs[i+1].Type == "stream" && outputs[i+1].Stream == o.Stream; i++ {
				text = append(text, string(outputs[i+1].Text))
			}
			class := "printed"
			if o.Stream == "stderr" {
				class = "printed stderr"
			}
			out.WriteString(printed(class, strings.Join(text, "")))
		case "error":
			text := strings.Join(o.Traceback, "\n")
			if strings.TrimSpace(text) == "" {
				text = cmp.Or(o.ErrorName, "Error") + ": " + o.ErrorValue
			}
			out.WriteString(printed("printed error", text))
		default:
			out.WriteString(p.display(o))
		}
	}
	return out.String()
}

func printed(class, text string) string {
	text = strings.TrimRight(highlight.Terminal(text), "\n")
	if text == "" {
		return ""
	}
	return `<pre class="` + class + `">` + "\n" + text + "</pre>" // a browser drops that first newline
}

// display returns the richest form of an output that the page can show.
func (p *page) display(o ipynb.Output) string {
	plain, hasPlain := o.Data.Text("text/plain")
	mime, image := bundledImage(o.Data)
	if markup, ok := o.Data.Text("text/html"); ok {
		f := fragment{page: p, fallback: plain}
		warnings, lost := len(p.warnings), p.lostScripts
		if result := f.render(markup); image == "" || !f.lostScript && !f.lostNetwork && !f.mayFetch {
			return within("html", result)
		}
		p.warnings, p.lostScripts = p.warnings[:warnings], lost // the image stands in for it
	}
	if source, ok := o.Data.Text("text/markdown"); ok {
		return within("prose", p.markdown(strings.ReplaceAll(source, "\r\n", "\n"), false))
	}
	if image != "" {
		var metadata struct {
			Width float64
			Alt   string
		}
		_ = json.Unmarshal(o.Metadata[mime], &metadata) // it is optional
		return within("html", picture(image, cmp.Or(metadata.Alt, shorten(oneLine(plain), 200), "Figure"), metadata.Width))
	}
	if source, ok := o.Data.Text("text/latex"); ok {
		return within("prose", p.latex(source))
	}
	for _, mime := range []string{"application/javascript", "text/javascript"} {
		if script, ok := o.Data.Text(mime); ok {
			// As in Jupyter, the script has a scope of its own, in which element is its output.
			f := fragment{page: p, fallback: plain}
			return within("html", f.render("<script>(element => {"+strings.ReplaceAll(script, "</", `<\/`)+"\n})(document.currentScript.parentElement)</script>"))
		}
	}
	var indented bytes.Buffer
	if json.Indent(&indented, o.Data["application/json"], "", "  ") == nil {
		return printed("printed", indented.String())
	}
	others := slices.DeleteFunc(slices.Sorted(maps.Keys(o.Data)), func(mime string) bool { return mime == "text/plain" })
	switch {
	case len(others) > 0 && slices.Contains(imageTypes, others[0]):
		return p.placeholder("This image is damaged.", plain)
	case len(others) > 0:
		return p.placeholder("This output needs Jupyter to show it ("+shorten(others[0], 80)+").", plain)
	case hasPlain:
		return printed("printed", plain)
	}
	return ""
}

// latex shows text with formulas in it, or one formula that has no delimiters.
func (p *page) latex(source string) string {
	source = strings.TrimSpace(strings.ReplaceAll(source, "\r\n", "\n"))
	var found formulas
	if text := found.extract(strings.NewReplacer(`\\[`, `\\[`, `\[`, "$$", `\]`, "$$", `\(`, "$", `\)`, "$").Replace(source)); found.list != nil {
		return "<p>" + found.replace(text, escape, p.mathML) + "</p>"
	}
	return p.mathML(formula{written: source, tex: source, display: true})
}

// placeholder tells both the reader and the one who renders that something is left out.
func (p *page) placeholder(label, plain string) string {
	p.warn("%s", strings.ToLower(label[:1])+strings.TrimSuffix(label[1:], "."))
	return notice(label, plain)
}

func notice(label, plain string) string {
	return `<div class="placeholder" role="note">` + escape(label) + printed("printed", plain) + "</div>"
}
