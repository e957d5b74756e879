package highlight

import (
	"html"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"queenslab/notebooks/internal/labtest/property"
)

var span = regexp.MustCompile(`<span \w+="([^"]*)">([^<]*)</span>`)

// marked shows each span as ‹class:text›.
func marked(markup string) string {
	return html.UnescapeString(span.ReplaceAllString(markup, "‹$1:$2›"))
}

func TestCode(t *testing.T) {
	for _, c := range [][3]string{
		{"go", "func f(n int) { // <b>\n\treturn len(\"a\") % 2 }", "‹k:func› ‹f:f›(n ‹b:int›) { ‹c:// <b>›\n\t‹k:return› ‹b:len›(‹s:\"a\"›) % ‹n:2› }"},
		{"go", "!echo it's\n%env A `\n%% --n=1\nx.len = nil", "‹m:!echo it's›\n‹m:%env A `›\n‹m main:%% --n=1›\nx.len = ‹n:nil›"},
		{"go", "var s = `\n%%\n`", "‹k:var› s = ‹s:`\n%%\n`›"},
		{"go", "%%bash\nfor x in a", "‹m:%%bash›\nfor x in a"},
		{"go", "%%writefile a.go\npackage a", "‹m:%%writefile a.go›\n‹k:package› a"},
		{"python", "%time\ndef f(): return rb'#\\'' # \"\n'''a\n'b''' 1e-3", "‹m:%time›\n‹k:def› ‹f:f›(): ‹k:return› ‹s:rb'#\\''› ‹c:# \"›\n‹s:'''a\n'b'''› ‹n:1e-3›"},
		{"cobol", "if <x>", "if <x>"},
	} {
		if got := marked(Code(c[0], c[1])); got != c[2] {
			t.Errorf("got  %q\nwant %q", got, c[2])
		}
	}
}

func TestCodeKeepsItsText(t *testing.T) {
	pieces := strings.Split("\n|\r|%|%%|!|`|\"|'|'''|//|/*|*/|#|\\|<b>|&lt;|é|\ufeff|func|1| |(|f|//line a:9", "|")
	property.Check(t, func(t *rapid.T) {
		source := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 30).Draw(t, "source"), "")
		for _, language := range []string{"go", "python"} {
			bare := span.ReplaceAllString(Code(language, source), "$2")
			if strings.Contains(bare, "<") || html.UnescapeString(bare) != source {
				t.Fatalf("%s: %q became %q", language, source, bare)
			}
		}
	})
}

func TestTerminal(t *testing.T) {
	for printed, want := range map[string]string{
		"a\r\n<b>\n":                              "a\n<b>\n",
		"  5%\r100%\nlong\rx\nlong\r\x1b[Kx":      "100%\nxong\nx",
		"ab\bc\a":                                 "ac",
		"\x1b[1;31ma\nb\x1b[22mc\x1b[md":          "‹color:var(--red);font-weight:bold:a›\n‹color:var(--red);font-weight:bold:b›‹color:var(--red):c›d",
		"\x1b[38;5;208ma\x1b[39;48;2;1;2;3mb":     "‹color:#ff8700:a›‹background:#010203:b›",
		"\x1b]8;;http://a\x1b\\link\x1b[?25l\x1b": "link",
	} {
		if got := marked(Terminal(printed)); got != want {
			t.Errorf("%q: got %q, want %q", printed, got, want)
		}
	}
}
