package mark

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"queenslab/internal/text"
)

// What a student wrote is their notebook, less what was handed out.
//
// Each of their cells is first matched with a cell of the handout, by its id, its ESSAY line or its
// text. From a matched text cell, each block of the handout's text is removed once. A block is a
// paragraph, a heading or a fenced listing, and it goes only if it is there whole. So a line that the
// student repeats, such as "}", stays, and a listing or a table that they edited is shown in full.
// Any other cell is wholly theirs.
//
// An essay is what remains of its cell, and all the student's own cells from there to the next cell of the
// handout. Whatever remains elsewhere goes to [Result.OtherText] or [Result.Code], so no word is dropped.

// EssayPlaceholder is the sentence that a student's answer is to replace.
const EssayPlaceholder = "*Double-click here, and replace this sentence with your answer.*"

// An Answer is a piece of a student's writing, for the teacher to read.
type Answer struct {
	Name     string // the essay's, or else where the text was found
	Text     string
	IsPlain  bool // it comes from a Go string, and is not Markdown
	OutOf    float64
	Pictures []Picture
}

// A Picture is one that a student pasted into their writing.
type Picture struct {
	Address      string // by which the text refers to it
	MIME, Base64 string
}

// EssayQuestion returns a worksheet's text cell without the sentence that the answer is to replace, if it has that.
func EssayQuestion(source string) (question string, isEssay bool) {
	before, after, isEssay := strings.Cut(source, EssayPlaceholder)
	return strings.TrimSpace(before+after) + "\n\n", isEssay
}

// readWriting fills in all that the student wrote for the teacher to read.
func (s *submission) readWriting(r *Result) {
	for _, w := range s.works {
		w.readWriting(s.Assignment, r)
	}
	for i, e := range s.Essays {
		answer := &r.Essays[i]
		if text := s.stringValue(GoName(e.Name)); text != "" {
			answer.IsPlain = answer.Text == ""
			answer.add(text, Cell{})
		}
		if answer.Text == "" {
			r.Note(NoAnswer, e.Name)
		}
	}
}

func (w Work) readWriting(a *Assignment, r *Result) {
	r.addCode(w.Go)
	// The master may have been reworded since this copy went out. The copy's own metadata has the wording that the student saw.
	carried, _ := ReadMetadata(w.Metadata) // a damaged one was refused before
	cells, numbers := splitAtEssays(w.Cells, a)
	essays := essayCells(cells, a)
	var essay *Answer // the one that the cells so far continue
	for i, c := range cells {
		given, isGiven := a.handedOut(c)
		isGiven = isGiven || carried.followsEssay(c)
		if index, isEssay := essays[i]; isEssay {
			essay = &r.Essays[index]
			essay.add(withoutQuestion(c.Source, a.Essays[index], carried), c)
			continue
		}
		if isGiven {
			essay = nil
		}
		own := c.Source
		if isGiven && !c.IsCode() {
			own = withoutBlocks(c.Source, given.Source)
		}
		switch {
		case strings.TrimSpace(own) == "" || c.IsCode() && isGiven && c.Source == given.Source:
		case c.IsCode() && essay != nil:
			essay.add(fenced(own), Cell{})
		case c.IsCode():
			r.addCode(own)
		case essay != nil:
			essay.add(own, c)
		default:
			other := Answer{Name: fmt.Sprintf("cell %d of %s", numbers[i], cmp.Or(w.Name, "the notebook"))}
			other.add(own, c)
			r.OtherText = append(r.OtherText, other)
		}
	}
}

func (r *Result) addCode(code string) { r.Code = strings.TrimSpace(r.Code + "\n\n" + code) }

// splitAtEssays starts a new cell at each ESSAY line of a text cell, since a student may have merged an essay into the cell
// above. In Markdown, deleting one blank line does that. With each cell comes the number of the one that it is from.
func splitAtEssays(whole []Cell, a *Assignment) (cells []Cell, numbers []int) {
	for i, c := range whole {
		piece, start, end := c, 0, 0
		for line := range strings.Lines(c.Source) {
			name := essayName(Cell{Source: line})
			startsEssay := name != "" && slices.ContainsFunc(a.Essays, func(e Essay) bool { return e.Name == name })
			if startsEssay && !c.IsCode() && strings.TrimSpace(c.Source[start:end]) != "" {
				piece.Source = c.Source[start:end]
				cells, numbers = append(cells, piece), append(numbers, i+1)
				piece, start = Cell{Type: c.Type, stored: c.stored}, end
			}
			end += len(line)
		}
		piece.Source = c.Source[start:]
		cells, numbers = append(cells, piece), append(numbers, i+1)
	}
	return cells, numbers
}

// essayCells maps the index of each essay's cell to the index of the essay. The surest sign of the cell is tried first.
func essayCells(cells []Cell, a *Assignment) map[int]int {
	found := map[int]int{}
	for index, e := range a.Essays {
		_, question, _ := strings.Cut(e.Stub, "\n")
		heading := FirstLine(question)
		for _, isIt := range []func(Cell) bool{
			func(c Cell) bool { return essayName(c) == e.Name },
			func(c Cell) bool { return c.ID == e.ID && essayName(c) == "" },
			func(c Cell) bool { return slices.Contains(c.Tags, e.Name) },
			func(c Cell) bool { return strings.HasPrefix(heading, "#") && FirstLine(c.Source) == heading },
		} {
			i := slices.IndexFunc(cells, isIt)
			if _, isTaken := found[i]; i >= 0 && !isTaken {
				found[i] = index
				break
			}
		}
	}
	return found
}

// essayName returns the name on a cell's ESSAY line, or "".
func essayName(c Cell) string {
	words := strings.Fields(strings.TrimPrefix(FirstLine(c.Source), "<!--"))
	if len(words) < 2 || words[0] != "ESSAY" {
		return ""
	}
	return words[1]
}

// handedOut returns the cell of the handout that a student's cell started as. Without the
// handout, as in the hand-in step, it knows only the cells that follow essays.
func (a *Assignment) handedOut(c Cell) (given Cell, found bool) {
	first := FirstLine(c.Source)
	for _, isIt := range []func(Cell) bool{
		func(given Cell) bool { return given.ID == c.ID },
		func(given Cell) bool { return given.Source == c.Source },
		func(given Cell) bool { return FirstLine(given.Source) == first && strings.HasPrefix(first, "#") }, // some tools drop the ids
	} {
		if i := slices.IndexFunc(a.Handout, isIt); i >= 0 {
			return a.Handout[i], true
		}
	}
	return Cell{}, a.followsEssay(c) || c.HandsIn() || first == HandInHeading
}

// followsEssay reports whether a cell starts as one does that comes after an essay.
func (a *Assignment) followsEssay(c Cell) bool {
	first := FirstLine(c.Source)
	return first != "" && slices.ContainsFunc(a.Essays, func(e Essay) bool { return e.Next == first })
}

// withoutQuestion removes from an essay's cell the wording of the question that it contains most of.
func withoutQuestion(source string, e Essay, carried *Assignment) string {
	own := withoutBlocks(source, e.Stub)
	for _, old := range carried.Essays {
		if other := withoutBlocks(source, old.Stub); old.Name == e.Name && len(other) < len(own) {
			own = other
		}
	}
	return own
}

// withoutBlocks removes the placeholder, and the first whole occurrence of each block of the given text.
func withoutBlocks(source, given string) string {
	lines := strings.Split(strings.ReplaceAll(source, EssayPlaceholder, ""), "\n")
	sameLine := func(a, b string) bool { return strings.TrimSpace(a) == strings.TrimSpace(b) }
	for _, block := range blocksOf(strings.ReplaceAll(given, EssayPlaceholder, "\n")) {
		for i := 0; i+len(block) <= len(lines); i++ {
			if slices.EqualFunc(lines[i:i+len(block)], block, sameLine) {
				lines = slices.Delete(lines, i, i+len(block))
				break
			}
		}
	}
	return strings.TrimRight(strings.TrimLeft(strings.Join(lines, "\n"), "\n"), " \t\n")
}

// blocksOf splits Markdown at blank lines outside listings. A heading or a comment is a block by itself.
func blocksOf(markdown string) (blocks [][]string) {
	startsBlock, inListing := true, false
	for line := range strings.SplitSeq(markdown, "\n") {
		text := strings.TrimSpace(line)
		standsAlone := !inListing && (strings.HasPrefix(text, "#") || strings.HasPrefix(text, "<!--"))
		if strings.HasPrefix(text, "```") {
			inListing = !inListing
		}
		if text == "" && !inListing {
			startsBlock = true
			continue
		}
		if startsBlock || standsAlone {
			blocks = append(blocks, nil)
		}
		blocks[len(blocks)-1] = append(blocks[len(blocks)-1], line)
		startsBlock = standsAlone
	}
	return blocks
}

// fenced returns Go code as a Markdown listing.
func fenced(code string) string {
	fence := "```"
	for strings.Contains(code, fence) {
		fence += "`"
	}
	return fence + "go\n" + code + "\n" + fence
}

var pictureAddress = text.Pattern(`attachment:([^)">\n]+)|data:(image/[a-z+]+);base64,([A-Za-z0-9+/=]+)`)

// add appends a paragraph from a cell, and the pictures that it shows. Each picture gets a short
// address of its own, since Jupyter calls every pasted one image.png.
func (a *Answer) add(paragraph string, from Cell) {
	paragraph = pictureAddress().ReplaceAllStringFunc(paragraph, func(address string) string {
		m := pictureAddress().FindStringSubmatch(address)
		p := Picture{Address: fmt.Sprint("attachment:picture-", len(a.Pictures)+1), MIME: m[2], Base64: m[3]}
		if m[1] != "" {
			p.MIME, p.Base64 = from.attachment(strings.TrimSpace(m[1]))
		}
		if p.MIME == "" {
			return address
		}
		a.Pictures = append(a.Pictures, p)
		return p.Address
	})
	if strings.TrimSpace(paragraph) != "" {
		a.Text = strings.TrimPrefix(a.Text+"\n\n"+paragraph, "\n\n")
	}
}

// attachment returns an image that is attached to the cell, or two empty strings.
func (c Cell) attachment(name string) (mime, base64 string) {
	if c.stored == nil {
		return "", ""
	}
	bundle := c.stored.Attachment(name)
	if unescaped, err := url.PathUnescape(name); bundle == nil && err == nil {
		bundle = c.stored.Attachment(unescaped)
	}
	for mime := range bundle {
		if data, ok := bundle.Text(mime); ok && strings.HasPrefix(mime, "image/") {
			return mime, data
		}
	}
	return "", ""
}
