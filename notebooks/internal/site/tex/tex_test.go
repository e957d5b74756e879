package tex

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

// shape leaves out attributes, rows and the TeX source.
func shape(mathML string) string {
	mathML = regexp.MustCompile(`<annotation.*|</?(math|semantics|mrow)[^>]*>|\s`).ReplaceAllString(regexp.MustCompile(`<(\w+) [^>]*>`).ReplaceAllString(mathML, "<$1>"), "")
	return regexp.MustCompile(`</?m[ino]>`).ReplaceAllString(mathML, "")
}

func TestFormulas(t *testing.T) {
	var d Document
	for _, c := range [][2]string{
		{`x^10`, "<msup>x1</msup>0"},
		{`\frac12 \sqrt2`, "<mfrac>12</mfrac><msqrt>2</msqrt>"},
		{`{a+b \over c}d`, "<mfrac>a+bc</mfrac>d"},
		{`[0,1) \cup ]1,2]`, "[0,1)∪]1,2]"},
		{`\|x\|`, "‖x‖"},
		{`\text{<b>$n$}`, "<mtext>&lt;b></mtext>n"},
		{"a % b\n+c \\label{d}", "a+c"},
		{`a \\ b`, "<mtable><mtr><mtd>a</mtd></mtr><mtr><mtd>b</mtd></mtr></mtable>"},
		{`\newcommand{\swap}[2]{#2#1} \def\R{\mathbb{R}}`, ""},
		{`\swap a{\R}`, "ℝa"},
		{`\renewcommand\R{r}\R`, "r"},
	} {
		if got, err := d.MathML(c[0], true); err != nil || shape(got) != c[1] {
			t.Errorf("%s: got %s (%v), want %s", c[0], shape(got), err, c[1])
		}
	}
}

func TestBadFormulasSayWhy(t *testing.T) {
	for formula, want := range map[string]string{
		`\nosuch{x}`:                    `"nosuch" is unknown`,
		`\begin{tikzcd}a\end{tikzcd}`:   `"tikzcd" is unknown`,
		`\ce \sideset`:                  "not supported",
		`\hat`:                          "do not match",
		`\frac{1`:                       "do not match",
		`\def\a{\b\b}\def\b{\a\a}\a`:    "calls itself",
		`\newcommand{\a}[1][x]{#1}`:     "not supported",
		strings.Repeat("x+", MaxSize+1): "limit",
	} {
		if _, err := new(Document).MathML(formula, false); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40s: got %v, want %q", formula, err, want)
		}
	}
}

// The formulas above include some that the converter warns of, and one that panics it.
func TestNothingIsPrinted(t *testing.T) {
	output, err := exec.Command(os.Args[0], "-test.run=Formulas").CombinedOutput()
	if err != nil || !strings.HasPrefix(string(output), "PASS\n") {
		t.Errorf("%v\n%s", err, output)
	}
}

func TestConverterStartsAgainAfterACrash(t *testing.T) {
	var c converter
	if _, err := c.convert(request{Formula: "x"}); err != nil || c.cmd.Process.Kill() != nil {
		t.Fatal(err)
	}
	_, crash := c.convert(request{Formula: "x"})
	if got, err := c.convert(request{Formula: "y"}); crash == nil || err != nil || shape(got) != "y" {
		t.Errorf("got %v, and then %q (%v)", crash, got, err)
	}
}
