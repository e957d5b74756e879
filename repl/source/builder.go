package source

import (
	"fmt"
	"regexp"
	"sort"
	"strconv"
	"strings"
)

// A Builder joins chunks of other sources, and text of its own, into one source.
//
// The result remembers where each chunk came from, in two ways. Its own positions lead back
// to the chunks, which serves whatever parses it here. And each chunk is preceded by a line
// directive, so that the compiler and the runtime name the user's lines too.
type Builder struct {
	text   strings.Builder
	pieces []piece
}

// Prime is put after a name that must be changed to keep it apart from another. To Go it is
// a letter, but nobody types it, so it is taken out of any message that the user sees.
const Prime = "ʹ"

// A piece says that the text from start on stands for a chunk of another source.
type piece struct {
	start int
	Chunk
}

// Add appends text that no user typed.
func (b *Builder) Add(text string) { b.text.WriteString(text) }

// AddLines is Add on a new line, which the compiler and the runtime do not number as more of the user's code.
func (b *Builder) AddLines(text string) { b.Add("\n/*line _wrapper.go:1:1*/" + text) }

// Len returns the length of the text so far.
func (b *Builder) Len() int { return b.text.Len() }

// AddAt appends text that stands for a place in the user's code, such as an import that was left out there.
func (b *Builder) AddAt(at Position, text string) {
	b.place(Chunk{Source: at.Source, Start: at.Offset, End: at.Offset})
	b.Add(text)
}

// Copy appends a chunk with some edits, whose offsets count from the chunk's start.
func (b *Builder) Copy(chunk Chunk, edits ...Edit) {
	text, rest := chunk.Text(), chunk
	for _, e := range sorted(edits) {
		b.place(rest)
		b.Add(text[rest.Start-chunk.Start:e.Start] + e.Text)
		rest.Start = chunk.Start + e.End
	}
	b.place(rest)
	b.Add(rest.Text())
}

// place says that what is added next stands for a chunk.
func (b *Builder) place(chunk Chunk) {
	at := chunk.At(0)
	line, column := at.Place()
	fmt.Fprintf(&b.text, "/*line %s:%d:%d*/", at.Source.Name, line, column)
	b.pieces = append(b.pieces, piece{b.text.Len(), chunk})
}

// Source returns what has been built. It takes the name of home, where its last position lies.
func (b *Builder) Source(home *Source) *Source {
	return &Source{Name: home.Name, Text: b.text.String(), pieces: append(b.pieces, piece{b.text.Len(), Chunk{Source: home}})}
}

// At returns the place where the text at an offset was typed.
func (s *Source) At(offset int) Position {
	if s.pieces == nil {
		return Position{s, offset}
	}
	p := s.pieceAt(offset)
	return p.At(offset - p.start)
}

// IsTyped is false at an offset of text that a [Builder] added.
func (s *Source) IsTyped(offset int) bool {
	if s.pieces == nil {
		return true
	}
	p := s.pieceAt(offset)
	return p.start <= offset && offset-p.start < p.End-p.Start && p.Source.IsTyped(p.Start+offset-p.start)
}

func (s *Source) pieceAt(offset int) piece {
	return s.pieces[max(0, sort.Search(len(s.pieces), func(i int) bool { return s.pieces[i].start > offset })-1)]
}

// Edited returns the source after some edits that add no line. Its positions still lead to where the text was typed.
func (s *Source) Edited(edits []Edit) *Source {
	edited := &Source{Name: s.Name, Text: Apply(s.Text, edits), pieces: []piece{{0, Chunk{Source: s, End: len(s.Text)}}}}
	growth := 0
	for _, e := range sorted(edits) {
		edited.pieces = append(edited.pieces, piece{e.Start + growth, Chunk{Source: s, Start: e.Start, End: e.Start}})
		growth += len(e.Text) - (e.End - e.Start)
		edited.pieces = append(edited.pieces, piece{e.End + growth, Chunk{Source: s, Start: e.End, End: len(s.Text)}})
	}
	return edited
}

// Locate finds a place that the compiler or a stack trace names, in this source or one that it
// was built from. With no column, it is the start of the line's code. It may return the zero Position.
func (s *Source) Locate(file string, line, column int) Position {
	found := s.origin(file[strings.LastIndexAny(file, `/\`)+1:], line)
	if found == nil {
		return Position{}
	}
	offset := 0
	for range line - 1 - found.LineShift {
		offset = min(LineEnd(found.Text, offset)+1, len(found.Text))
	}
	text := found.Text[offset:LineEnd(found.Text, offset)]
	if column == 0 {
		column = len(text) - len(strings.TrimLeft(text, " \t")) + 1
	}
	return Position{found, offset + min(column-1, len(text))}
}

// origin returns the typed source that holds a line of a file, or nil. The inputs of one
// file share its name, and the right one is the last that starts above the line.
func (s *Source) origin(file string, line int) (best *Source) {
	if s.pieces == nil && s.Name == file {
		return s
	}
	for _, p := range s.pieces {
		typed := p.At(0).Source
		if typed.Name == file && (best == nil || typed.LineShift < line && (typed.LineShift > best.LineShift || best.LineShift >= line)) {
			best = typed
		}
	}
	return best
}

// LineEnd returns the offset of the first line break from start on, or the length of the text.
func LineEnd(text string, start int) int {
	if n := strings.IndexByte(text[start:], '\n'); n >= 0 {
		return start + n
	}
	return len(text)
}

// ReadBuilt is for a process that has only the text of what a [Builder] built. It gets the places back from the line directives.
func ReadBuilt(text string) *Source {
	s := &Source{Text: text, pieces: []piece{{Chunk: Chunk{Source: new(Source)}}}}
	places := regexp.MustCompile(`/\*line ([^*:]*):(\d+):(\d+)\*/`).FindAllStringSubmatchIndex(text, -1)
	for i, at := range places {
		line, _ := strconv.Atoi(text[at[4]:at[5]])
		column, _ := strconv.Atoi(text[at[6]:at[7]])
		end, margin := len(text), min(max(column-1, 0), len(text))
		if i+1 < len(places) {
			end = places[i+1][0]
		}
		part := &Source{Name: text[at[2]:at[3]], LineShift: line - 1, Text: strings.Repeat(" ", margin) + text[at[1]:end]}
		s.pieces = append(s.pieces, piece{at[1], Chunk{Source: part, Start: margin, End: len(part.Text)}})
	}
	return s
}
