package figure

import (
	"strconv"
	"strings"
)

// TextWidth estimates, on the generous side, how many pixels a line of text takes in an image.
func TextWidth(text string, fontSize float64) int {
	ems := 0.0
	for _, r := range text {
		switch {
		case strings.ContainsRune(" .,:;!'|()[]-fijlrtI", r):
			ems += 0.34
		case r >= 0x2e80 || strings.ContainsRune("mwMW@%…—", r): // from there on are the scripts of East Asia, and emoji
			ems++
		case 'a' <= r && r <= 'z' || '0' <= r && r <= '9':
			ems += 0.56
		default:
			ems += 0.75
		}
	}
	return int(ems*fontSize) + 1
}

// Wrap breaks text into lines that fit a width, between words where it can.
func Wrap(text string, fontSize float64, width int) (lines []string) {
	line := ""
	for _, r := range text {
		line += string(r)
		if TextWidth(line, fontSize) <= width || line == string(r) {
			continue
		}
		end := strings.LastIndexByte(line, ' ')
		if end <= 0 {
			end = len(line) - len(string(r))
		}
		lines, line = append(lines, line[:end]), strings.TrimPrefix(line[end:], " ")
	}
	return append(lines, line)
}

// Grouped writes a count with commas.
func Grouped(n int) string {
	digits := strconv.Itoa(n)
	for i := len(digits) - 3; i > 0 && digits[i-1] != '-'; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}
