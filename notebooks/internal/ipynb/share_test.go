package ipynb

import (
	"strings"
	"testing"
)

func TestSharingDropsOnlyAnSVGThatTheHTMLRepeats(t *testing.T) {
	for html, wantSVG := range map[string]bool{
		`"<img src=\"data:image/svg+xml,x\">"`:            false,
		`["<p>\n", "<img src=\"data:image/svg+xml,x\">"]`: false,
		`"<img src=\"data:image/png,x\">"`:                true,
	} {
		nb, err := Parse([]byte(`{"nbformat": 4, "cells": [{"cell_type": "code", "source": "", "outputs": [
			{"output_type": "display_data", "data": {"image/svg+xml": "<svg/>", "text/html": ` + html + `}}]}]}`))
		if err != nil {
			t.Fatal(err)
		}
		shared, _ := nb.Shared(false)
		if got := string(shared.Marshal()); strings.Contains(got, "<svg/>") != wantSVG || !strings.Contains(got, "<img") {
			t.Errorf("with HTML %s, want the HTML kept, and the SVG: %v; got\n%s", html, wantSVG, got)
		}
	}
}
