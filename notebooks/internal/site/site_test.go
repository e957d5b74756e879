package site

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"
	"pgregory.net/rapid"

	. "queenslab/notebooks/internal/labtest"
	"queenslab/notebooks/internal/labtest/property"
)

type object = map[string]any

func cell(kind, source string, tags ...string) object {
	return object{"cell_type": kind, "source": source, "metadata": object{"tags": append([]string{}, tags...)}}
}

func prose(source string, tags ...string) object { return cell("markdown", source, tags...) }

func with(c object, outputs ...object) object { c["outputs"] = outputs; return c }

func stream(name, text string) object {
	return object{"output_type": "stream", "name": name, "text": text}
}

func shown(mime, data string) object {
	return with(cell("code", "show()"), object{"output_type": "display_data", "data": object{mime: data}})
}

func notebook(cells ...object) string {
	data, _ := json.Marshal(object{"nbformat": 4, "cells": append([]object{}, cells...)})
	return string(data)
}

func source(t testing.TB, path string, cells ...object) Source {
	return Source{Path: path, Notebook: Parse(t, notebook(cells...))}
}

func render(t testing.TB, sources ...Source) (files []File, warnings string) {
	t.Helper()
	s, err := New("Title", sources)
	Check(t, err)
	files, list, err := s.Render(t.Context())
	Check(t, err)
	return files, strings.Join(list, "\n")
}

func body(file File) string {
	_, after, _ := strings.Cut(string(file.Content), `<main id="`+mainID+`">`)
	after, _, _ = strings.Cut(after, `<p class="file-link">`)
	return after
}

func bodyOf(t testing.TB, cells ...object) string {
	files, _ := render(t, source(t, "a.ipynb", cells...))
	return body(files[0])
}

func download(t testing.TB, file File) string {
	data, err := base64.StdEncoding.DecodeString(string(regexp.MustCompile(`ipynb\+json;base64,([^"]*)`).FindSubmatch(file.Content)[1]))
	Check(t, err)
	return string(data)
}

func lacks(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if i := strings.Index(text, part); i >= 0 {
			t.Errorf("did not want %q: %.200s", part, text[max(0, i-60):])
		}
	}
}

func TestEverything(t *testing.T) {
	original := Read(t, "testdata/everything.ipynb")
	files, warnings := render(t, Source{Path: "a.ipynb", Notebook: Parse(t, original)})
	Contains(t, body(files[0]), "prices of $5 and $10", "<msubsup>", `<span id="Tables-and-lists">`, `id="tables-and-lists"`, "<del>gone</del>",
		`alt="Pasted" src="data:image/png;base64,`, "Remote (image on the web)", "A raw cell: &lt;b&gt;", `<span class="k">def</span>`,
		"\n100% done\n"+`<span style="color:var(--green)">green</span> &lt;b&gt;`, "<td>92</td>", `width="800"`, "<strong>Markdown</strong>",
		"<mfrac>", "&#34;n&#34;: 8", "needs a script", "A chart", "needs the network", "IntSlider", `class="printed error"`)
	lacks(t, body(files[0]), "<script", "<style", "<svg", "<iframe", "<em>b", `class="tex"`)
	Contains(t, warnings, "a.ipynb: cell 1: the image", "cell 6: this output needs the network", "add --trust")
	Contains(t, string(files[1].Content), "even &lt;b&gt; in a title", "Text with emphasis, a link")

	windows := "\ufeff" + strings.NewReplacer("\n", "\r\n").Replace(original)
	for _, variant := range []string{original, original, original, windows} {
		if again, _ := render(t, Source{Path: "a.ipynb", Notebook: Parse(t, variant)}); !bytes.Equal(again[0].Content, files[0].Content) {
			t.Error("the same notebook gave other bytes")
		}
	}
	unix, _ := render(t, source(t, "a.ipynb", prose("# a\n\n$$\nb\n$$"), cell("code", "a\nb")))
	dos, _ := render(t, source(t, "a.ipynb", prose("# a\r\n\r\n$$\r\nb\r\n$$"), cell("code", "a\r\nb")))
	if !bytes.Equal(unix[0].Content, dos[0].Content) {
		t.Error("CRLF within cells gave other bytes")
	}
}

func TestWhatIsMaths(t *testing.T) {
	for markdown, want := range map[string]int{
		"$a$ and $ b $ and **$c$**, the $n$th":      4,
		"$5 or $10, $HOME and $PATH":                0,
		`\$a\$ and ` + "`$a$`\n\n    $b$\n":         0,
		"```\n$$a$$\n```\n<code>$a$</code>":         0,
		"$a\n\nb$":                                  0,
		"<center>$$a$$</center>":                    1,
		"> $$\n> a\n> $$":                           1,
		`\\(a\\) \\[b\\] \begin{align}c\end{align}`: 3,
		"[link](https://go.dev/$a$)":                0,
	} {
		got := bodyOf(t, prose(markdown))
		if strings.Count(got, "<math") != want || regexp.MustCompile(`tex[0-9a-f]{16}|<mo>&gt;`).MatchString(got) {
			t.Errorf("%q: want %d formulas in %s", markdown, want, got)
		}
	}
	Contains(t, bodyOf(t, prose(`$\nosuch<b>$`)), `<code class="tex">$\nosuch&lt;b&gt;$</code>`)
}

func TestTags(t *testing.T) {
	files, _ := render(t, source(t, "a.ipynb",
		prose("# SECRET", "remove_cell"), prose("SECRET", "remove-input"),
		with(cell("code", "SECRET", "remove-input"), stream("stdout", "kept1")),
		with(cell("code", "kept2", "remove-output"), stream("stdout", "SECRET")),
		with(cell("code", "kept3", "remove-stderr"), stream("stderr", "SECRET"), stream("stdout", "kept4")),
		with(cell("code", "kept5", "hide-input", "hide_output"), stream("stdout", "kept6")), prose("kept7", "hide-cell")))
	for _, content := range []string{string(files[0].Content), download(t, files[0])} {
		Contains(t, content, "kept1", "kept2", "kept3", "kept4", "kept5", "kept6", "kept7")
		lacks(t, content+string(files[1].Content), "SECRET")
	}
	if folds, cells := strings.Count(body(files[0]), `<details class="fold">`), len(Parse(t, download(t, files[0])).Cells); folds != 3 || cells != 5 {
		t.Errorf("got %d folds and %d cells to download, want 3 and 5", folds, cells)
	}
}

func TestNamesAndLinks(t *testing.T) {
	links := prose("# Same\n[1](../bob/hw.ipynb#Part-1) [2](../a%20%231.ipynb) [3](hw.ipynb#x) [4](gone.ipynb) [5](data.csv)\n## Part\n## Part")
	files, warnings := render(t, source(t, "ann/hw.ipynb", links), source(t, "bob/hw.ipynb", prose("# Same")), source(t, "bob/./hw.ipynb"),
		source(t, "x/bob/HW.ipynb"), source(t, "Index.ipynb"), source(t, "a #1.ipynb"))
	var names []string
	for _, file := range files {
		names = append(names, file.Name)
	}
	if want := []string{"ann-hw.html", "bob-hw.html", "bob-HW-2.html", "Index-2.html", "a #1.html", "index.html"}; !slices.Equal(names, want) {
		t.Errorf("got %q, want %q", names, want)
	}
	Contains(t, body(files[0]), `href="bob-hw.html#Part-1"`, `href="a%20%231.html"`, `<a href="#x">3</a> 4 5`, `id="part"`, `id="part-1"`, `rel="next" href="bob-hw.html"`)
	Contains(t, warnings, `"gone.ipynb" is now plain text`)
	Contains(t, string(files[5].Content), "Same (ann-hw)", "Same (bob-hw)", `href="a%20%231.html"`)

	alone, _ := render(t, source(t, "ann/hw.ipynb", links))
	lacks(t, string(alone[0].Content), `.html"`, "Previous")
}

func TestLocalImagesStayInTheirFolder(t *testing.T) {
	u := NewUser(t)
	const gif = "GIF89a"
	u.Write("outside.gif", gif+"outside")
	u.Write("work/img/a b.gif", gif+"inside")
	u.Write("work/notes.png", "not an image")
	u.Write("work/large.gif", gif+strings.Repeat(" ", MaxImage))
	Check(t, os.Symlink(u.Path("outside.gif"), u.Path("work/link.gif")))
	Check(t, os.Symlink("..", u.Path("work/up")))
	refused := []string{"../outside.gif", "%2e%2e/outside.gif", u.Path("outside.gif"), "file://" + u.Path("outside.gif"), "link.gif", "up/outside.gif", "notes.png", "img", "large.gif", "none.png"}
	markdown := "![](img/a%20b.gif?raw=1)"
	for _, name := range refused {
		markdown += ` <img src="` + name + `">`
	}
	for _, trusted := range []bool{false, true} {
		s := source(t, u.Path("work/a.ipynb"), prose(markdown))
		s.Trusted = trusted
		files, warnings := render(t, s)
		got := body(files[0])
		Contains(t, got, dataURL("image/gif", []byte(gif+"inside")))
		if strings.Count(got, "<img") != 1 || strings.Count(got, "not included") != len(refused) || strings.Count(warnings, "left out") != len(refused) {
			t.Errorf("%s\n%s", got, warnings)
		}
	}
}

// However the pieces are put together, a browser must find nothing active in the result.
func TestSanitising(t *testing.T) {
	pieces := []string{`<script>1</script>`, `<img src=x onerror=1>`, `<a href=" JavaScript:1">`, `<a href="java&#9;script:1">`, `[a](javascript:1)`,
		`<a href="data:text/html,1">`, `<svg onload=1>`, `</svg>`, `<math>`, `<mtext>`, `<mglyph>`, `<annotation-xml encoding="text/html">`, `</math>`, `<table>`, `<style>`, `</style>`,
		`<p title="</style><img src=x onerror=1>">`, `<noscript>`, `<xmp>`, `<textarea>`, `<plaintext>`, `<!--`, `-->`, `<form action=x>`, `<iframe srcdoc=1>`,
		`<b style="background:URL(x);position:fixed;color:red">`, `<b style="background:u\72l(x)">`, `<meta http-equiv=refresh>`, `<base href=x>`, `<link href=x>`,
		`</div></main>`, `<div class="bar">`, `<td background=x>`, `<img srcset=x src="data:image/png,">`, `<video poster=x src="data:video/mp4,">`,
		`$\text{<img src=x onerror=1>}$`, `$\color{"onclick="1}a$`, `$`, "\n\n", "`", "# ", `<template>`, `<select>`}
	property.Check(t, func(r *rapid.T) {
		markup := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 10).Draw(r, "markup"), "")
		got := bodyOf(t, prose(markup), shown("text/html", markup), shown("text/latex", markup), with(cell("code", markup), stream("stdout", markup)), prose("THE END"))
		root, err := html.Parse(strings.NewReader("<main>" + got))
		Check(t, err)
		for n := range root.Descendants() {
			if n.Type == html.TextNode && n.Data == "THE END" && n.Parent.Parent.Parent.Data != "main" {
				r.Fatalf("the next cell is out of place in %s", got)
			}
			if n.Type != html.ElementNode {
				continue
			}
			bad := among(n.Data, " script style svg iframe form meta base link textarea plaintext xmp noscript ") || attribute(n, "class") == "bar"
			for _, a := range n.Attr {
				value := strings.ToLower(a.Val)
				bad = bad || strings.HasPrefix(a.Key, "on") || among(a.Key, " srcset poster background ") || a.Key == "href" && !strings.HasPrefix(value, "#") ||
					a.Key == "src" && !strings.HasPrefix(value, "data:") || a.Key == "style" && (strings.Contains(value, "(x)") || strings.Contains(value, "fixed"))
			}
			if bad {
				r.Fatalf("%s came through", outerHTML(n))
			}
		}
	})
	Contains(t, bodyOf(t, shown("text/html", `<b style="color:rgb(1,2,3);position:fixed" onclick="f()">a</b>`)), `<b style="color: rgb(1,2,3)">a</b>`)
	Contains(t, bodyOf(t, shown("text/html", strings.Repeat("<div>", 5000))), "nested too deeply")
}

func TestTrustKeepsScriptsButNotTheNetwork(t *testing.T) {
	s := source(t, "a.ipynb", shown("text/html", `<svg onclick="f()"></svg><script>a < b</script><script src="https://example.invalid/a.js"></script>`))
	s.Trusted = true
	files, _ := render(t, s)
	Contains(t, body(files[0]), `<svg onclick="f()">`, "<script>a < b</script>", "needs the network")
	lacks(t, body(files[0]), "example.invalid")
}

func TestOverhead(t *testing.T) {
	var sources []Source
	for _, path := range Lessons(t) {
		sources = append(sources, Source{Path: path, Notebook: Parse(t, Read(t, path)), Trusted: true})
	}
	files, _ := render(t, sources...)
	for _, file := range files[:len(sources)] {
		cells, _, _ := strings.Cut(body(file), `<nav class="pager`)
		overhead := len(file.Content) - len(cells) - base64.StdEncoding.EncodedLen(len(download(t, file)))
		t.Logf("%s: %d bytes", file.Name, overhead)
		if overhead >= 40_000 {
			t.Error("want under 40 KB besides the cells and the download")
		}
	}
}

func TestPageLimit(t *testing.T) {
	u := NewUser(t)
	u.Write("a.gif", "GIF89a"+strings.Repeat(" ", MaxImage-6))
	s, err := New("", []Source{source(t, u.Path("a.ipynb"), prose(strings.Repeat("![](a.gif)", 1000)))})
	Check(t, err)
	if _, _, err := s.Render(t.Context()); err == nil || !strings.Contains(err.Error(), "limit of 100 MiB") {
		t.Errorf("got %v", err)
	}
}

func TestWriteReplacesOnlyOurOwnPages(t *testing.T) {
	first, _ := render(t, source(t, "a.ipynb", prose("first")))
	second, _ := render(t, source(t, "a.ipynb", prose("second")))
	ours := string(first[1].Content)
	for index, want := range map[string]string{
		ours: "", strings.ReplaceAll(ours, "\n", "\r\n"): "", ours + "<p>mine": "was edited", "<p>mine": "did not write it", "": "did not write it",
	} {
		dir := t.TempDir()
		Check(t, Write(dir, first))
		Check(t, os.WriteFile(filepath.Join(dir, Index), []byte(index), 0o644))
		err := Write(dir, second)
		replaced := Read(t, filepath.Join(dir, "a.html")) == string(second[0].Content)
		if want == "" && (err != nil || !replaced) || want != "" && (err == nil || !strings.Contains(err.Error(), want) || replaced || Read(t, filepath.Join(dir, Index)) != index) {
			t.Errorf("got %v and replaced = %v, want %q", err, replaced, want)
		}
	}
}
