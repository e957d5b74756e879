package literal

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// Lines is Write, but a literal that is wider than so many columns is broken over lines, as gofmt would indent it.
func (f Format) Lines(v Value, columns int) string {
	f.marks = [3]string{string(openMark), string(commaMark), string(closeMark)}
	whole, _ := readPiece(f.Write(v))
	var out strings.Builder
	whole.layOut(&out, "", columns)
	return out.String()
}

// These stand for a literal's own braces and commas, so that those in a string or a type are not taken for them.
const (
	openMark  = '\x01'
	commaMark = '\x02'
	closeMark = '\x03'
)

// A piece is a value, or a key and a value. If it is a composite literal, head is what comes before the brace.
type piece struct {
	head, tail string
	parts      []piece
}

func readPiece(text string) (n piece, rest string) {
	upToMark := func() (before string) {
		end := strings.IndexFunc(text, func(r rune) bool { return openMark <= r && r <= closeMark })
		if end < 0 {
			end = len(text)
		}
		before, text = text[:end], text[end:]
		return before
	}
	for n.head = upToMark(); text != "" && text[0] == openMark; n.tail = upToMark() {
		n = piece{head: n.flat()} // if it had parts, they were those of a key
		for text != "" && text[0] != closeMark {
			var part piece
			part, text = readPiece(text[1:])
			n.parts = append(n.parts, part)
		}
		text = strings.TrimPrefix(text, string(closeMark))
	}
	return n, text
}

func (n piece) flat() string {
	if n.parts == nil {
		return n.head
	}
	parts := make([]string, len(n.parts))
	for i, part := range n.parts {
		parts[i] = part.flat()
	}
	return n.head + "{" + strings.Join(parts, ", ") + "}" + n.tail
}

func (n piece) layOut(out *strings.Builder, indent string, columns int) {
	if flat := n.flat(); n.parts == nil || len(indent)+utf8.RuneCountInString(flat)+len(",") <= columns {
		out.WriteString(flat)
		return
	}
	inner := indent + "    "
	out.WriteString(n.head + "{")
	used := columns // of the current line
	for _, part := range n.parts {
		// Numbers and the like share lines. A field, an entry or a literal has its own.
		if width := utf8.RuneCountInString(part.head) + len(" ,"); part.parts == nil && !strings.Contains(part.head, ": ") && used+width <= columns {
			fmt.Fprintf(out, " %s,", part.head)
			used += width
			continue
		}
		out.WriteString("\n" + inner)
		part.layOut(out, inner, columns)
		out.WriteString(",")
		used = len(inner) + utf8.RuneCountInString(part.flat()) + len(",")
	}
	out.WriteString("\n" + indent + "}" + n.tail)
}
