package notation

import (
	"encoding/binary"
	"strings"
	"unicode"
	"unicode/utf16"
)

// tidy undoes what editors, terminals and word processors do to text. It keeps
// every line, so that messages can give line numbers.
func tidy(text string) string {
	text = strings.ReplaceAll(decode(text), "\r\n", "\n")
	text = strings.Map(plainRune, withoutColours(text))
	if strings.Contains(text, "[Q]") { // a grid with each square in brackets
		text = strings.NewReplacer("[Q]", " Q ", "[ ]", " . ", "[.]", " . ", "[_]", " . ", "[]", " . ").Replace(text)
	}
	var tidied strings.Builder
	for l := range strings.SplitSeq(text, "\n") {
		tidied.WriteString(withoutComment(l))
		tidied.WriteByte('\n')
	}
	return tidied.String()
}

// decode turns UTF-16, which Windows PowerShell and Notepad write, into UTF-8.
func decode(text string) string {
	var order binary.ByteOrder
	switch {
	case strings.HasPrefix(text, "\xff\xfe"), len(text) > 1 && text[0] != 0 && text[1] == 0:
		order = binary.LittleEndian
	case strings.HasPrefix(text, "\xfe\xff"), len(text) > 1 && text[0] == 0 && text[1] != 0:
		order = binary.BigEndian
	default:
		return text
	}
	raw, units := []byte(text), make([]uint16, len(text)/2)
	for i := range units {
		units[i] = order.Uint16(raw[2*i:])
	}
	return string(utf16.Decode(units))
}

func withoutColours(text string) string {
	var plain strings.Builder
	for {
		before, after, found := strings.Cut(text, "\x1b[")
		plain.WriteString(before)
		if !found {
			return plain.String()
		}
		text = strings.TrimPrefix(strings.TrimLeft(after, "0123456789;:"), "m")
	}
}

func plainRune(r rune) rune {
	switch {
	case r == '\r':
		return '\n'
	case r == '"' || r == '\'' || r == '`':
		return ' '
	case r == '\x1a' || r == '\ufeff' || r == '\u200b' || r == '\ufe0e' || r == '\ufe0f':
		return -1 // invisible
	case r < 0x80:
		return r
	case r >= '！' && r <= '～': // full-width forms
		return plainRune(r - '！' + '!')
	case unicode.IsSpace(r) || strings.ContainsRune("“”‘’„«»", r):
		return ' '
	case r == '、':
		return ','
	case strings.ContainsRune("│┃║", r):
		return '|'
	case r >= '─' && r <= '╿': // the rest of box drawing
		return '+'
	case strings.ContainsRune("–—−", r):
		return '-'
	case strings.ContainsRune("♛♕👑👸", r):
		return 'Q'
	case strings.ContainsRune("·•∙⋅□■▢◻◼⬜⬛░▒", r):
		return '.'
	}
	return r
}

// withoutComment drops what follows // or #. A # may also be a square of a grid,
// so it starts a comment only if a word follows.
func withoutComment(l string) string {
	l, _, _ = strings.Cut(l, "//")
	if code, comment, found := strings.Cut(l, "#"); found && strings.ContainsFunc(comment, func(r rune) bool {
		return unicode.IsLetter(r) && !strings.ContainsRune(gridMarks, r)
	}) {
		return code
	}
	return l
}
