package e2e

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	. "queenslab/notebooks/internal/labtest"
)

func renderCases(t *testing.T, u *User) {
	cases, _ := filepath.Glob(filepath.Join(Root(), "notebooks/internal/site/testdata/cases/*.ipynb"))
	Must(t, u.Queenslab(append([]string{"render", "--no-run", "--trust"}, cases...)...))
}

// printed returns the text of the page on paper, without its spaces. The PDF is among the test's artifacts.
func (r reader) printed(name string) string {
	r.t.Helper()
	pdf, err := chromedp.Call(r.Context, page.PrintToPDF, page.PrintToPDFParams{})
	Check(r.t, err)
	path := filepath.Join(r.t.ArtifactDir(), name+".pdf")
	WriteFile(r.t, path, string(pdf.Data))
	text := Must(r.t, exec.Command(Need(r.t, "pdftotext"), "-raw", path, "-"))
	return strings.Join(strings.Fields(text), "")
}

func TestPaperLosesNothing(t *testing.T) {
	t.Parallel()
	r, u := newReader(t), NewUser(t)
	renderCases(t, u)
	printed := func(name string) string {
		r.open(u.Path("site/" + name + ".html"))
		return r.printed(name)
	}
	if text := printed("wide-in-print"); !strings.Contains(text, "evaluations_10") || strings.Count(text, "10,000") != 11 || strings.Count(text, "19") != 2 {
		t.Errorf("got %s", text)
	}
	if text := printed("collapsed"); strings.Count(text, "notprinted") != 2 || strings.Contains(text, "92") {
		t.Errorf("got %s", text)
	}
}

func TestCasesInTheDarkTheme(t *testing.T) {
	t.Parallel()
	r, u := newReader(t), NewUser(t)
	renderCases(t, u)
	u.Write("ink.ipynb", `{"nbformat": 4, "cells": [{"cell_type": "markdown", "source":
		"<font color=navy>a</font> <span style='color: #000'>b</span> $\\color{blue}c$ <div style='background:#123'>d</div><div style='background:white'><font color=navy>e</font></div>"}]}`)
	Must(t, u.Queenslab("render", "--no-run", "ink.ipynb", "-o", "ink"))
	// The contrast of WCAG, between an element's ink and the nearest ground.
	const contrast = `e => {
		const light = colour => {
			const pen = new OffscreenCanvas(1, 1).getContext('2d');
			pen.fillStyle = colour; pen.fillRect(0, 0, 1, 1);
			const [r, g, b] = [...pen.getImageData(0, 0, 1, 1).data].map(v => ((v / 255 + .055) / 1.055) ** 2.4);
			return .2126 * r + .7152 * g + .0722 * b + .05;
		};
		const ratio = light(getComputedStyle(e).color) / light(getComputedStyle(e.closest('[style*=background], body')).backgroundColor);
		return Math.max(ratio, 1 / ratio);
	}`
	for _, theme := range []string{"light", "dark"} {
		for _, name := range []string{"site/wide-in-print", "ink/ink"} {
			r.open(u.Path(name + ".html"))
			r.want(fmt.Sprintf(`(document.documentElement.dataset.theme = %q) && Math.min(...%s.map(%s)) >= 4.5`, theme, each("main :is([style], [color])"), contrast))
		}
	}
	r.open(u.Path("site/gonb-script.html"))
	r.want(`document.title == 'hello'`)
}

func TestOnASmallPhone(t *testing.T) {
	t.Parallel()
	r, u := newReader(t), NewUser(t)
	Must(t, u.Queenslab("render", "--no-run"))
	r.BecomePhone()
	seen := 0
	for _, path := range Lessons(t) {
		r.open(u.Path("site/" + strings.TrimSuffix(filepath.Base(path), ".ipynb") + ".html"))
		r.reveal()
		for i := range evaluate[int](t, r.Browser, each(".queenslab-player, .queenslab-stepper")+".length") {
			p := player{r.Browser, i}
			r.Await(p.part("#player")) // a stepper first unpacks its steps
			// The tallest that it gets, over some of its steps.
			height := evaluate[float64](t, r.Browser, fmt.Sprintf(`Math.max(...[0, .2, .4, .6, .8, 1].map(share => {
				const slider = %s; slider.value = Math.round(share * slider.max); slider.oninput();
				return %s.getBoundingClientRect().height }))`, p.part("#slider"), p.part("#player")))
			seen++
			if height > 667-evaluate[float64](t, r.Browser, first(".bar")+".offsetHeight") {
				t.Errorf("%s: player %d is %.0f pixels high", filepath.Base(path), i+1, height)
			}
			r.Await(p.part("#player") + `.scrollIntoView() ?? true`)
			r.Screenshot(fmt.Sprint(filepath.Base(path)[:1], "-", i))
		}
	}
	if seen < 8 {
		t.Errorf("found only %d players", seen)
	}

	// The stepper's listing scrolls, so it takes the focus. The keys still work there.
	r.open(u.Path("site/1-scope.html"))
	r.reveal()
	p := player{r.Browser, 0}
	r.Await(p.part("#code") + `.focus() ?? true`)
	p.press(kb.ArrowRight + kb.ArrowRight + kb.ArrowRight)
	p.at(4)

	_, err := chromedp.Call(r.Context, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true})
	Check(t, err)
	r.open(u.Path("site/2-backtracking.html"))
	r.Click(first(".menu summary"))
	r.Click(first(".menu .sections a"))
	r.Await(`location.hash != ''`)
	r.want(first(".menu nav") + `.getBoundingClientRect().bottom <= ` + first(":target") + `.getBoundingClientRect().top`)
}
