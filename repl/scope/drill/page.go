package drill

import (
	"context"
	"fmt"
	"html"
	"strings"

	"queenslab/queens/draw/figure"
	"queenslab/repl/scope"
	"queenslab/repl/step"
)

// Step runs a drill in the scope stepper.
func (m *Maker) Step(ctx context.Context, d Drill) *scope.Trace {
	return scope.StepContext(step.WithRunner(ctx, m.runner), d.Program)
}

// Deck returns a series of drills as one figure, which needs no Go to be asked.
func (m *Maker) Deck(ctx context.Context, count int) (figure.Deck, error) {
	deck := figure.Deck{Ideas: Names()}
	drills, err := m.Series(ctx, count)
	for _, d := range drills {
		q := figure.Question{Prompt: "What does this program print?", Above: listing(d), Truth: strings.TrimSpace(d.Output), Below: m.Step(ctx, d).HTML()}
		for _, mistake := range d.Mistakes {
			q.Mistakes = append(q.Mistakes, figure.Mistake{Name: mistake.Name, Answer: mistake.Output, Sentence: mistake.Sentence})
		}
		deck.Questions = append(deck.Questions, q)
	}
	if err == nil {
		err = ctx.Err()
	}
	return deck, err
}

func listing(d Drill) string {
	var lines []string
	for i, markup := range figure.Highlight(strings.TrimSpace(d.Program), nil) {
		lines = append(lines, figure.Line(fmt.Sprintf("%2d", i+1), markup, ""))
	}
	// On a phone, the end of a long line would be out of sight.
	return figure.Listing(`<div style="white-space:pre-wrap;padding-left:6em;text-indent:-6em">` + strings.Join(lines, "") + "</div>")
}

const paperStyle = `@page { margin: 14mm }
body { font: 10pt/1.35 system-ui, sans-serif; max-width: 182mm; margin: auto }
h1 { font-size: 14pt; margin: 0 0 2mm } h2 { font-size: 10pt; margin: 0 }
.sheet + .sheet { break-before: page } header { display: flex; justify-content: space-between; margin-top: 4mm }
.drills { display: grid; grid-template-columns: 1fr 1fr; gap: 3mm 6mm; margin-top: 2mm }
.drill, tbody { break-inside: avoid } .drill { display: flex; flex-direction: column; min-width: 0 }
pre { font-size: 7.5pt; line-height: 1.22; tab-size: 2; white-space: pre-wrap; margin: 1mm 0; flex: 1 }
.answer { height: 10mm; border: 1px solid; padding: 1mm; font-size: 8pt }
table { border-collapse: collapse; width: 100% } tbody { border-top: 1px solid } th, td { text-align: left; vertical-align: top; padding: .5mm 2mm }`

func paperPage(title, body string) []byte {
	return fmt.Appendf(nil, "<!doctype html>\n<html lang=\"en\"><meta charset=\"utf-8\"><title>%s</title>\n<style>%s</style>\n%s</html>\n", title, paperStyle, body)
}

// Paper returns two pages to print: the students' sheets, each on its own paper, and the key to them all.
func Paper(sheets [][]Drill, seed uint64) (questions, key []byte) {
	var asked, answered strings.Builder
	oneLine := func(output string) string {
		return html.EscapeString(strings.ReplaceAll(strings.TrimSpace(output), "\n", " / "))
	}
	for number, drills := range sheets {
		fmt.Fprintf(&asked, `<section class="sheet"><header><h1>Scope drills: sheet %d</h1><span>Name: %s</span></header>`, number+1, strings.Repeat("_", 36))
		asked.WriteString(`Write what each Go program prints.<div class="drills">`)
		answered.WriteString("<tbody>")
		for i, d := range drills {
			fmt.Fprintf(&asked, `<div class="drill"><h2>%d.</h2><pre>%s</pre><div class="answer">It prints:</div></div>`, i+1, html.EscapeString(strings.TrimSpace(d.Program)))
			fmt.Fprintf(&answered, "<tr><th>%d.%d<td><b>%s</b><td>", number+1, i+1, oneLine(d.Output))
			for _, m := range d.Mistakes {
				fmt.Fprintf(&answered, "<b>%s</b>: %s<br>", oneLine(m.Output), html.EscapeString(m.Name))
			}
		}
		asked.WriteString("</div></section>\n")
		answered.WriteString("</tbody>\n")
	}
	keyHead := fmt.Sprintf("<h1>Scope drills: the key</h1>Seed %d. A / stands between two lines of output.<table><thead><tr><th>Sheet.drill<th>It prints<th>A wrong answer shows the belief that</thead>", seed)
	return paperPage("Scope drills", asked.String()), paperPage("Scope drills: the key", keyHead+answered.String()+"</table>")
}
