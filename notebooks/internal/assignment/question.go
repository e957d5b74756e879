package assignment

import "strings"

// EssayQuestion returns a worksheet's text cell without the sentence that the answer is to replace, if it has that.
func EssayQuestion(source string) (question string, isEssay bool) {
	before, after, isEssay := strings.Cut(source, essayPlaceholder)
	return strings.TrimSpace(before+after) + "\n\n", isEssay
}
