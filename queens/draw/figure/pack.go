package figure

import (
	"strconv"
	"strings"
)

// difference writes now in terms of before. A negative entry -k and the one after
// it mean k items of before, from that index; any other entry is an item.
func difference(before, now []int) []int {
	place := make(map[int]int, len(before))
	for i, id := range before {
		place[id] = i
	}
	edits := []int{}
	for i := 0; i < len(now); {
		from, run := place[now[i]], 0
		for i+run < len(now) && from+run < len(before) && now[i+run] == before[from+run] {
			run++
		}
		if run < 2 {
			edits, i = append(edits, now[i]), i+1
		} else {
			edits, i = append(edits, -run, from), i+run
		}
	}
	return edits
}

// packTexts shares the wording of texts that differ only in their numbers. Each
// becomes the index of a template, then the numbers that go between its parts.
func packTexts(texts []string) (templates [][]string, packed [][]int) {
	type family struct {
		id     int
		parts  []string
		first  []int
		varies []bool
	}
	var families []*family
	byWording := map[string]*family{}
	numbersOf, familyOf := make([][]int, len(texts)), make([]*family, len(texts))
	for i, text := range texts {
		parts, numbers := splitNumbers(text)
		wording := strings.Join(parts, "0")
		f := byWording[wording]
		if f == nil {
			f = &family{len(families), parts, numbers, make([]bool, len(numbers))}
			byWording[wording], families = f, append(families, f)
		}
		for j, number := range numbers {
			f.varies[j] = f.varies[j] || number != f.first[j]
		}
		numbersOf[i], familyOf[i] = numbers, f
	}
	for _, f := range families {
		template := []string{f.parts[0]}
		for j, part := range f.parts[1:] {
			if f.varies[j] {
				template = append(template, part)
			} else {
				template[len(template)-1] += strconv.Itoa(f.first[j]) + part
			}
		}
		templates = append(templates, template)
	}
	for i, f := range familyOf {
		entry := []int{f.id}
		for j, number := range numbersOf[i] {
			if f.varies[j] {
				entry = append(entry, number)
			}
		}
		packed = append(packed, entry)
	}
	return templates, packed
}

// splitNumbers cuts text at its numbers. A leading zero is a number by itself, and
// a long number is several, so that JavaScript prints each exactly as it was.
func splitNumbers(text string) (parts []string, numbers []int) {
	for {
		start := strings.IndexAny(text, "0123456789")
		if start < 0 {
			return append(parts, text), numbers
		}
		end, number := start+1, int(text[start]-'0')
		for ; number > 0 && end < len(text) && end-start < 9 && '0' <= text[end] && text[end] <= '9'; end++ {
			number = 10*number + int(text[end]-'0')
		}
		parts, numbers, text = append(parts, text[:start]), append(numbers, number), text[end:]
	}
}
