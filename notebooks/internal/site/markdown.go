package site

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/text"
)

// HTML passes through, since the whole result is sanitised afterwards.
var markdownConverter = sync.OnceValue(func() goldmark.Markdown {
	return goldmark.New(goldmark.WithExtensions(extension.GFM, extension.NewFootnote(extension.WithFootnoteIDPrefixFunction(footnotePrefix))), goldmark.WithRendererOptions(html.WithUnsafe()))
})

// markdown returns Markdown as HTML that is fit for the page.
func (p *page) markdown(source string, isCell bool) string {
	f := fragment{page: p, isMarkdown: true, isCell: isCell, fallback: source}
	var out bytes.Buffer
	prepared := []byte(spacedAttachment().ReplaceAllString(f.formulas.extract(p.withFootnotes(source)), "](<$1>)"))
	document := markdownConverter().Parser().Parse(text.NewReader(prepared))
	p.markdowns++
	document.OwnerDocument().AddMeta("prefix", []byte(fmt.Sprint("note", p.markdowns, "-")))
	_ = markdownConverter().Renderer().Render(&out, prepared, document) // a buffer takes every write
	return f.render(out.String())
}

// footnotePrefix keeps one cell's footnotes apart from another's.
func footnotePrefix(n ast.Node) []byte { return n.OwnerDocument().Meta()["prefix"].([]byte) }

// A formula is TeX as it was written, and without its delimiters.
type formula struct {
	written, tex string
	display      bool
}

// formulas are taken out of Markdown before it is parsed, as Jupyter does, or their
// underscores and bars would become emphasis and tables. Each leaves a word behind.
type formulas struct {
	prefix string // of those words; the source cannot hold its own hash
	list   []formula
}

var (
	opener = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\$\$?|\\begin\{[a-zA-Z]+\*?\}|\\(?:eq)?ref\{|\\\\[(\[$]|\\[\\$]`)
	})
	// Older Jupyters wrote a pasted file's name with its spaces.
	spacedAttachment = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\]\((attachment:[^<>"\n)]* [^<>"\n]*?\.\w+)\)`) })
	paragraphEnd     = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\n[ \t]*\n|\x00`) })
	quoteMarks       = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\n[ \t]*(?:> ?)+`) })
)

func (f *formulas) extract(source string) string {
	if !opener().MatchString(source) {
		return source
	}
	hash := sha256.Sum256([]byte(source))
	f.prefix = fmt.Sprintf("tex%xn", hash[:8])
	masked := maskCode(source)
	var out strings.Builder
	done, limit := 0, 0 // a formula ends before limit
	for at := 0; ; {
		found := opener().FindStringIndex(masked[at:])
		if found == nil {
			return out.String() + source[done:]
		}
		start, inside := at+found[0], at+found[1]
		if limit < inside {
			limit = len(masked)
			if end := paragraphEnd().FindStringIndex(masked[inside:]); end != nil {
				limit = inside + end[0]
			}
		}
		next, ok := closeFormula(masked[start:inside], masked[inside:min(limit, inside+2*maxFormula)])
		at = inside
		if masked[start:inside] == `\\$` { // Jupyter's way to write a dollar
			out.WriteString(source[done:start])
			done = start + 1
		}
		if !ok {
			continue
		}
		if line := source[strings.LastIndexByte(source[max(0, start-1000):start], '\n')+1+max(0, start-1000):]; strings.HasPrefix(strings.TrimSpace(line), ">") {
			next.tex = quoteMarks().ReplaceAllString(next.tex, "\n")
		}
		out.WriteString(source[done:start] + f.prefix + strconv.Itoa(len(f.list)) + "x")
		f.list = append(f.list, next)
		at = start + len(next.written)
		done = at
	}
}

// closeFormula finds the formula that an opening delimiter starts, if there is one.
func closeFormula(open, rest string) (formula, bool) {
	closer, delimited := map[string]string{"$": "$", "$$": "$$", `\\(`: `\\)`, `\\[`: `\\]`}[open]
	if name, ok := strings.CutPrefix(open, `\begin`); ok {
		closer = `\end` + name
	} else if strings.HasSuffix(open, "ref{") {
		closer = "}"
	} else if !delimited {
		return formula{}, false // an escaped character
	}
	for i := 0; i < len(rest); i++ {
		if !strings.HasPrefix(rest[i:], closer) {
			if rest[i] == '\\' {
				i++
			}
			continue
		}
		f := formula{written: open + rest[:i] + closer, tex: rest[:i], display: open != "$" && open != `\\(` && closer != "}"}
		if !delimited {
			f.tex = f.written
		}
		if open == "$" && i > 0 && i+1 < len(rest) {
			// Neither "$5 or $10" nor "$HOME and $PATH" is maths.
			after, opensAWord := rest[i+1], rest[i-1] <= ' ' && rest[0] > ' '
			if '0' <= after && after <= '9' && ('0' <= rest[0] && rest[0] <= '9' || opensAWord) || opensAWord && 'a' <= after|0x20 && after|0x20 <= 'z' {
				return formula{}, false
			}
		}
		return f, strings.TrimSpace(f.tex) != ""
	}
	return formula{}, false
}

// maskCode returns the source with zeros in place of code.
func maskCode(source string) string {
	masked := []byte(source)
	mask := func(s text.Segment) { clear(masked[s.Start:s.Stop]) }
	_ = ast.Walk(markdownConverter().Parser().Parse(text.NewReader([]byte(source))), func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		switch n := n.(type) {
		case *ast.FencedCodeBlock, *ast.CodeBlock:
			for i := range n.Lines().Len() {
				mask(n.Lines().At(i))
			}
		case *ast.Text:
			if n.Parent().Kind() == ast.KindCodeSpan {
				mask(n.Segment)
			}
		}
		return ast.WalkContinue, nil
	})
	return string(masked)
}

// replace returns text with its plain parts and its formulas each converted.
func (f *formulas) replace(s string, plain func(string) string, convert func(formula) string) string {
	var out strings.Builder
	for f.within(s) {
		before, after, _ := strings.Cut(s, f.prefix)
		number, after, _ := strings.Cut(after, "x")
		i, _ := strconv.Atoi(number)
		out.WriteString(plain(before) + convert(f.list[i]))
		s = after
	}
	return out.String() + plain(s)
}

func (f *formulas) within(s string) bool { return f.list != nil && strings.Contains(s, f.prefix) }

// restore puts back what was written, where maths has no place.
func (f *formulas) restore(s string) string {
	if !f.within(s) {
		return s
	}
	return f.replace(s, func(s string) string { return s }, func(f formula) string { return f.written })
}
