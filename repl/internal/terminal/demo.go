package terminal

import (
	"context"
	_ "embed"
	"strings"

	"queenslab/repl/source"
)

// demoText has a paragraph for each step: words, then lines of code that start
// with "> ". Its names start with "demo", so that they replace none of the user's.
//
//go:embed demo.txt
var demoText string

type demoStep struct{ words, code string }

func (p *terminal) startDemo(ctx context.Context, _ *source.Source) error {
	if p.demo != nil {
		p.demo = nil
		p.screen.say("The tour has stopped.")
		return nil
	}
	for paragraph := range strings.SplitSeq(strings.TrimSpace(source.Clean(demoText)), "\n\n") {
		words, code, _ := strings.Cut(paragraph, "\n> ")
		p.demo = append(p.demo, demoStep{words, strings.ReplaceAll(code, "\n> ", "\n")})
	}
	p.screen.say("A tour of the three homework problems. Enter goes on, and :demo stops it.\nType any Go you like between the steps.")
	return p.advanceDemo(ctx)
}

func (p *terminal) advanceDemo(ctx context.Context) error {
	if p.demo == nil {
		return nil
	}
	step := p.demo[0]
	p.screen.sayStyled("\n" + p.screen.paint(styleStrong, step.words) + "\n")
	p.screen.sayStyled("\n    " + strings.ReplaceAll(p.highlight(step.code), "\n", "\n    ") + "\n\n")
	err := p.Evaluate(ctx, &source.Source{Name: "demo", Text: step.code})
	p.demo = p.demo[1:]
	if len(p.demo) > 0 {
		p.screen.sayStyled("\n" + p.screen.paint(styleComment, "(Enter goes on)"))
		return err
	}
	p.demo = nil
	p.screen.say("\nThat is the tour. :doc queens lists the library, and queenslab lab opens the lessons.")
	return err
}
