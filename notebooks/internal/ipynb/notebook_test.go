package ipynb

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"queenslab/notebooks/internal/labtest/property"
)

// sample is laid out as Jupyter saves it.
const sample = `{
 "cells": [
  {
   "attachments": {
    "a.png": {
     "image/png": "iVBORw0KGgo="
    }
   },
   "cell_type": "markdown",
   "metadata": {},
   "source": "<b>é</b> & more"
  },
  {
   "cell_type": "code",
   "execution_count": 7,
   "future": 12345678901234567890.10,
   "metadata": {
    "tags": [
     "keep"
    ]
   },
   "outputs": [
    {
     "data": {
      "application/json": [
       "not",
       "lines"
      ],
      "text/html": [
       "<p>\n",
       "</p>"
      ]
     },
     "execution_count": 7,
     "metadata": {},
     "output_type": "execute_result"
    }
   ],
   "source": [
    "%%\r\n",
    "f()"
   ]
  }
 ],
 "metadata": {
  "kernelspec": {
   "language": "Go"
  }
 },
 "nbformat": 4,
 "nbformat_minor": 9,
 "unknown": null
}
`

func TestRoundTripKeepsEverything(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(sample)
	for name, text := range map[string]string{
		"plain": sample, "BOM": "\ufeff" + sample, "CRLF": strings.ReplaceAll(sample, "\n", "\r\n"), "UTF-16": utf16,
	} {
		nb, err := Parse([]byte(text))
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		code := nb.Cells[1]
		if nb.Language != "go" || code.Source != "%%\nf()" || !code.HasTag("keep") {
			t.Errorf("%s: read %q, %+v", name, nb.Language, code)
		}
		code.SetOutputs(7, code.Outputs)
		if got := string(nb.Marshal()); got != sample {
			t.Errorf("%s: wrote\n%s", name, got)
		}
	}
}

func TestWhatIsNotANotebook(t *testing.T) {
	for text, want := range map[string]string{
		" \n":                              "empty",
		"\n<!DOCTYPE html>":                "web page",
		"{\n<<<<<<< HEAD\n":                "invalid JSON on line 2",
		sample[:100]:                       "unexpected end",
		"[1]":                              `"nbformat"`,
		"null":                             `"nbformat"`,
		"{\"a\": \"\xe9\"}":                "not UTF-8",
		`{"nbformat": 3}`:                  "format 3",
		`{"nbformat": 4, "cells": 1}`:      `"cells"`,
		`{"nbformat": 4, "cells": [null]}`: `cell 1: it has no "cell_type"`,
		`{"nbformat": 4, "cells": [{"cell_type": "code", "source": 1}]}`: `cell 1: "source"`,
	} {
		if _, err := Parse([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestAnyTextSurvivesBeingStored(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		text := Text(rapid.String().Draw(t, "text"))
		nb, _ := Parse([]byte(sample))
		nb.Cells[1].SetOutputs(1, []Output{{Type: "stream", Stream: "stdout", Text: text}})
		again, err := Parse(nb.Marshal())
		if err != nil || again.Cells[1].Outputs[0].Text != text {
			t.Fatalf("got %s, %v", nb.Marshal(), err)
		}
	})
}
