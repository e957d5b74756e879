package mark

import (
	"go/ast"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"queenslab/repl/cell"
)

// EssayPlaceholder is the sentence that a student's answer is to replace.
const EssayPlaceholder = "*Double-click here, and replace this sentence with your answer.*"

// An Answer is an essay, for the teacher to mark.
type Answer struct {
	Name, Text string
	OutOf      float64
	Pictures   []Picture
}

// A Picture is one that a student pasted into an answer.
type Picture struct{ Name, MIME, Base64 string }

// EssayQuestion returns a worksheet's text cell without the sentence that the answer is to replace, if it has that.
func EssayQuestion(source string) (question string, isEssay bool) {
	before, after, isEssay := strings.Cut(source, EssayPlaceholder)
	return strings.TrimSpace(before+after) + "\n\n", isEssay
}

// essayNamed returns the name on a cell's ESSAY line, or "".
func essayNamed(c Cell) string {
	words := strings.Fields(strings.TrimPrefix(FirstLine(c.Source), "<!--"))
	if len(words) < 2 || words[0] != "ESSAY" {
		return ""
	}
	return words[1]
}

// cellsOf returns an essay's cell, and any of text or comments that the student put straight below it.
func (w Work) cellsOf(e Essay) []Cell {
	_, below, _ := strings.Cut(e.Stub, "\n")
	heading := FirstLine(below)
	start := slices.IndexFunc(w.Cells, func(c Cell) bool {
		return essayNamed(c) == e.Name || c.ID == e.ID || slices.Contains(c.Tags, e.Name) ||
			strings.HasPrefix(heading, "#") && FirstLine(c.Source) == heading
	})
	if start < 0 {
		return nil
	}
	end := start + 1
	for end < len(w.Cells) && !endsAnswer(w.Cells[end], e) {
		end++
	}
	return w.Cells[start:end]
}

func endsAnswer(c Cell, e Essay) bool {
	line := FirstLine(c.Source)
	isHeading := strings.HasPrefix(line, "# ") || strings.HasPrefix(line, "## ")
	return c.IsCode() && cell.Spelling(c.Source) != nil || line == e.Next && line != "" || isHeading || essayNamed(c) != ""
}

// answer returns what the student added to an essay's question.
func (w Work) answer(e Essay) (text string, pictures []Picture) {
	question := strings.Split(e.Stub, "\n")
	isQuestion := func(line string) bool { return strings.TrimSpace(line) != "" && slices.Contains(question, line) }
	for _, c := range w.cellsOf(e) {
		lines := strings.Split(strings.ReplaceAll(c.Source, EssayPlaceholder, ""), "\n")
		own, pasted := takePictures(strings.Join(slices.DeleteFunc(lines, isQuestion), "\n"), c)
		text += own + "\n\n"
		pictures = append(pictures, pasted...)
	}
	return strings.TrimSpace(text), pictures
}

// takePictures finds those that are attached to the cell or written into the text, and leaves a word in their place.
func takePictures(text string, c Cell) (rest string, pictures []Picture) {
	if !strings.Contains(text, "attachment:") && !strings.Contains(text, "data:image/") {
		return text, nil
	}
	address := regexp.MustCompile(`attachment:([^)">\n]+)|data:(image/[a-z+]+);base64,([A-Za-z0-9+/=]+)`)
	rest = address.ReplaceAllStringFunc(text, func(found string) string {
		m := address.FindStringSubmatch(found)
		if m[1] == "" {
			pictures = append(pictures, Picture{"picture", m[2], m[3]})
			return "picture"
		}
		if p, ok := c.attachment(strings.TrimSpace(m[1])); ok {
			pictures = append(pictures, p)
		}
		return found
	})
	return rest, pictures
}

func (c Cell) attachment(name string) (Picture, bool) {
	if c.stored == nil {
		return Picture{}, false
	}
	bundle := c.stored.Attachment(name)
	if unescaped, err := url.PathUnescape(name); bundle == nil && err == nil {
		bundle = c.stored.Attachment(unescaped)
	}
	for mime := range bundle {
		if data, ok := bundle.Text(mime); ok && strings.HasPrefix(mime, "image/") {
			return Picture{name, mime, data}, true
		}
	}
	return Picture{}, false
}

// textOf returns the last string, other than "", that a name was declared as.
func (s *submission) textOf(name string) string {
	for _, def := range slices.Backward(s.definitions()) {
		if text := literalText(def, name); text != "" {
			return text
		}
	}
	return ""
}

func literalText(def cell.Definition, name string) (text string) {
	if !def.Declares(name) {
		return ""
	}
	syntax, _ := def.Syntax()
	for node := range ast.Preorder(syntax) {
		spec, ok := node.(*ast.ValueSpec)
		if !ok {
			continue
		}
		i := slices.IndexFunc(spec.Names, func(id *ast.Ident) bool { return id.Name == name })
		if i < 0 || i >= len(spec.Values) {
			continue
		}
		for piece := range ast.Preorder(spec.Values[i]) { // they may be joined by +
			if literal, ok := piece.(*ast.BasicLit); ok {
				unquoted, err := strconv.Unquote(literal.Value)
				if err != nil {
					unquoted = literal.Value // a student's number
				}
				text += unquoted
			}
		}
	}
	return strings.TrimSpace(text)
}
