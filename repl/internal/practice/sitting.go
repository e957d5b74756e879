package practice

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"

	"golang.org/x/term"

	"queenslab/internal/text"
	"queenslab/queens/draw/figure"
	"queenslab/repl/scope/drill"
	"queenslab/repl/source"
)

// A sitting is one student at a terminal.
type sitting struct {
	maker    *drill.Maker
	isFixed  bool // the drills do not follow the student's progress
	lines    chan string
	out      io.Writer
	progress drill.Progress
	isKept   bool
}

func newSitting(maker *drill.Maker, isFixed bool, stdin io.Reader, stdout io.Writer) *sitting {
	s := &sitting{maker: maker, isFixed: isFixed, lines: make(chan string), out: stdout, progress: drill.Progress{}, isKept: true}
	go func() { // so that Ctrl-C need not wait for a line
		defer close(s.lines)
		for scanner := bufio.NewScanner(text.NewReader(stdin)); scanner.Scan(); {
			s.lines <- scanner.Text()
		}
	}()
	return s
}

// read returns false once the student has stopped.
func (s *sitting) read(ctx context.Context, prompt string) (line string, ok bool) {
	fmt.Fprint(s.out, prompt)
	select {
	case line, ok = <-s.lines:
	case <-ctx.Done():
	}
	if !ok {
		fmt.Fprintln(s.out)
	}
	line = strings.ToLower(strings.TrimSpace(line))
	return line, ok && line != "q" && line != "quit"
}

// say prints a paragraph, in lines that fit the terminal.
func (s *sitting) say(paragraph string) {
	columns, _, _ := term.GetSize(int(os.Stdout.Fd()))
	fmt.Fprint(s.out, wrapped(paragraph, columns))
}

// wrapped breaks text between words. With no terminal, or a wide one, it keeps to 78 columns.
func wrapped(paragraph string, columns int) string {
	if columns < 1 || columns > 78 {
		columns = 78
	}
	line := regexp.MustCompile(fmt.Sprintf(`(.{1,%d})( +|$)`, columns))
	return line.ReplaceAllString(paragraph, "$1\n")
}

func (s *sitting) ask(ctx context.Context, count int) error {
	s.withFile(func() {})
	defer s.showProgress()
	for number := 1; number <= count; number++ {
		d, err := s.next(ctx)
		if ctx.Err() != nil {
			return nil // Ctrl-C is one way to stop
		}
		if err != nil {
			return err
		}
		fmt.Fprintf(s.out, "\nDrill %d\n\n%s\n", number, numbered(d.Program))
		answer, ok := s.readAnswer(ctx, d, "What does it print? (q stops)\n> ")
		if ok && figure.IsUnclear(answer, d.Output) {
			answer, ok = s.readAnswer(ctx, d, "Type just the values, with a space between them.\n> ")
		}
		if !ok {
			break
		}
		s.withFile(func() { s.progress.Record(d, answer) })
		if !s.judge(d, answer) && !s.offerSteps(ctx, d) {
			break
		}
	}
	return nil
}

func (s *sitting) next(ctx context.Context) (drill.Drill, error) {
	if !s.isFixed {
		return s.maker.Next(ctx, s.progress)
	}
	drills, err := s.maker.Series(ctx, 1)
	if err != nil {
		return drill.Drill{}, err
	}
	return drills[0], nil
}

func numbered(program string) (listing string) {
	for i, line := range strings.Split(strings.TrimSpace(program), "\n") {
		listing += strings.TrimRight(fmt.Sprintf("%4d  %s", i+1, strings.ReplaceAll(line, "\t", "    ")), " ") + "\n"
	}
	return listing
}

// readAnswer takes one line or several. It ends at an empty line, or once there are as many values as the program prints.
func (s *sitting) readAnswer(ctx context.Context, d drill.Drill, prompt string) (answer string, ok bool) {
	for len(figure.Words(answer)) < len(figure.Words(d.Output)) {
		line, ok := s.read(ctx, prompt)
		if !ok || line == "" && answer != "" {
			return answer, ok
		}
		answer = strings.TrimSpace(answer + " " + line)
		prompt = "> "
		if answer != "" {
			prompt = "and then? (Enter if that is all) > "
		}
	}
	return answer, true
}

func (s *sitting) judge(d drill.Drill, answer string) (isRight bool) {
	isRight, matched := d.Judge(answer)
	if isRight {
		fmt.Fprintln(s.out, "Right.")
		return true
	}
	fmt.Fprintf(s.out, "No. It prints:\n    %s\n", strings.ReplaceAll(strings.TrimSpace(d.Output), "\n", "\n    "))
	if matched != nil {
		s.say(matched.Sentence)
	} else if difference := figure.FirstDifference(answer, d.Output); difference != "" {
		s.say(source.Printable(difference))
	}
	return false
}

// offerSteps returns false if the student stops.
func (s *sitting) offerSteps(ctx context.Context, d drill.Drill) (goesOn bool) {
	choice, goesOn := s.read(ctx, "s steps through it, and Enter goes on. > ")
	if choice != "s" {
		return goesOn
	}
	s.say("Enter takes a step, and n goes on to the next drill.")
	for _, step := range s.maker.Step(ctx, d).Steps() {
		choice, goesOn = s.read(ctx, "  "+step+" ")
		if choice == "n" || !goesOn {
			break
		}
	}
	return goesOn
}

func (s *sitting) showProgress() {
	lines, firm := "", 0
	for _, name := range drill.Names() {
		state := fmt.Sprintf("%d of %d", s.progress[name].Streak, drill.FirmStreak)
		if s.progress[name].IsFirm() {
			state = "firm"
			firm++
		}
		lines += fmt.Sprintf("  %-6s  %s\n", state, name)
	}
	fmt.Fprintln(s.out)
	s.say(fmt.Sprintf("You are firm on %d of %d ideas. Three right answers in a row show that you do not believe:", firm, len(drill.Names())))
	fmt.Fprint(s.out, lines)
}

// withFile makes a change to the progress as it now is on the disk, where another sitting may have added to it.
func (s *sitting) withFile(change func()) {
	if !s.isKept {
		change()
		return
	}
	err := load(&s.progress)
	change()
	if err == nil {
		err = save(s.progress)
	}
	if err != nil {
		s.isKept = false
		fmt.Fprintf(os.Stderr, "Your progress in this sitting will not be kept: %v\n", err)
	}
}
