package lower

import (
	"fmt"
	"strings"
)

// yaegi takes a step for each node of the syntax tree that control leaves in the ordinary way: the if statement
// whose test was false, or the labelled statement that has ended. Those idle steps were half of all. There
// are none where every path ends in a goto, so this file nests a function's flat code until every path does.

// A statement is a line of lowered code, a jump, or an if statement with no else.
type statement struct {
	text      string // the line, or the condition
	target    string // of a jump
	isIf      bool
	dependent []statement
}

// jumps reports whether some statements end in a jump.
func jumps(list []statement) bool { return len(list) > 0 && list[len(list)-1].target != "" }

// A layout holds a function's code by label. Each block ends in a jump.
type layout struct {
	blocks     map[string][]statement
	references map[string]int
	written    map[string]string // the blocks that keep their labels
	pending    []string
}

// maxNesting keeps yaegi's recursion over the syntax tree within a browser's stack.
const maxNesting = 12

// exitLabel is where a function ends. It is the only label that has no block.
const exitLabel = "X"

// arrange rewrites flat code, which starts with a label and ends in a jump.
func arrange(flat string) string {
	l := &layout{blocks: map[string][]statement{}, references: map[string]int{exitLabel: 2}, written: map[string]string{exitLabel: ""}}
	labels := l.read(strings.Split(strings.TrimSpace(flat), "\n"))
	l.references[labels[0]] = 2
	l.count(l.blocks[labels[0]])
	for l.pending = []string{labels[0]}; len(l.pending) > 0; l.pending = l.pending[1:] {
		if _, done := l.written[l.pending[0]]; !done {
			var out strings.Builder
			l.write(&out, l.blocks[l.pending[0]], 0)
			l.written[l.pending[0]] = out.String()
		}
	}
	var out strings.Builder
	for _, label := range labels {
		if text, kept := l.written[label]; kept {
			fmt.Fprintf(&out, "%s:\n{\n%s}\n", label, text)
		}
	}
	return out.String()
}

// read divides the lines into blocks, and returns their labels in order.
func (l *layout) read(lines []string) (labels []string) {
	for len(lines) > 0 {
		label := strings.TrimSuffix(lines[0], ":")
		var block []statement
		block, lines = readStatements(lines[1:])
		if !jumps(block) {
			block = append(block, statement{target: strings.TrimSuffix(lines[0], ":")})
		}
		l.blocks[label], labels = block, append(labels, label)
	}
	return labels
}

// readStatements reads up to a label or a closing brace, and leaves out what follows a jump.
func readStatements(lines []string) (list []statement, rest []string) {
	for len(lines) > 0 && lines[0] != "}" && !strings.HasSuffix(lines[0], ":") {
		s := statement{text: lines[0]}
		lines = lines[1:]
		if target, isJump := strings.CutPrefix(s.text, "goto "); isJump {
			s.target = target
		} else if test, isIf := strings.CutPrefix(s.text, "if "); isIf {
			s.text, s.isIf = strings.TrimSuffix(test, " {"), true
			s.dependent, lines = readStatements(lines)
			lines = lines[1:]
		}
		if !jumps(list) {
			list = append(list, s)
		}
	}
	return list, lines
}

// count counts the jumps to each label from the code that can be reached. It sends them past blocks that only jump on.
func (l *layout) count(entry []statement) {
	for pending := [][]statement{entry}; len(pending) > 0; pending = pending[1:] {
		for i := range pending[0] {
			s := &pending[0][i]
			if s.isIf {
				pending = append(pending, s.dependent)
			} else if s.target != "" {
				for hops := 0; len(l.blocks[s.target]) == 1 && hops < 8; hops++ {
					s.target = l.blocks[s.target][0].target
				}
				if l.references[s.target]++; l.references[s.target] == 1 {
					pending = append(pending, l.blocks[s.target])
				}
			}
		}
	}
}

// write puts what follows a conditional jump in an else branch, and a block in place of the only jump to it.
func (l *layout) write(out *strings.Builder, list []statement, depth int) {
	for i, s := range list {
		switch {
		case s.isIf:
			out.WriteString("if " + s.text + " {\n")
			l.write(out, s.dependent, depth+1)
			if jumps(list) && jumps(s.dependent) && depth < maxNesting {
				out.WriteString("} else {\n")
				l.write(out, list[i+1:], depth+1)
				out.WriteString("}\n")
				return
			}
			out.WriteString("}\n")
		case s.target == "":
			out.WriteString(s.text + "\n")
		case l.references[s.target] == 1 && depth < maxNesting:
			l.write(out, l.blocks[s.target], depth)
		default:
			out.WriteString("goto " + s.target + "\n")
			l.pending = append(l.pending, s.target)
		}
	}
}

// inStages labels a long body every so often, and gives jumps to those labels that are never taken, the last
// first. yaegi compiles by following the statements in one recursion, which would overflow a browser's stack.
func inStages(body string) (labelled, jumps string) {
	const stage = 200 // lines
	var out strings.Builder
	lines, depth := 0, 0
	for line := range strings.Lines(body) {
		lines++
		if lines > stage && depth == 0 {
			label := fmt.Sprint("L", out.Len())
			out.WriteString(label + ":\n")
			lines, jumps = 0, "if !halt {\ngoto "+label+"\n}\n"+jumps
		}
		out.WriteString(line)
		depth += strings.Count(line, "{") - strings.Count(line, "}")
	}
	return out.String(), jumps
}
