package site

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"html/template"

	"queenslab/notebooks/internal/live"
	"queenslab/notebooks/internal/marking/mark"
	"queenslab/queens/draw/figure"
)

// MakeLive has the pages run their cells, on a [live.Runtime]. A page that is alone holds it.
func (s *Site) MakeLive(runtime []byte) {
	s.runtime, s.runtimeHash = runtime, shortHash(runtime)
	if len(s.Pages) > 1 || s.PreviewScript != "" { // a preview is loaded again at each save
		// Named by its content, so that no cache gives an old one to a new page.
		// It is a script, but Gmail refuses a zip that has a .js file in it.
		s.runtimeName = "go-" + s.runtimeHash + ".txt"
	}
}

func shortHash(data []byte) string { return fmt.Sprintf("%.6x", sha256.Sum256(data)) }

// runtimeFiles returns the file that the pages share, if they do.
func (s *Site) runtimeFiles() []File {
	if s.runtimeName == "" {
		return nil
	}
	return []File{{Name: s.runtimeName, Content: sealedScript(s.runtime)}}
}

// survey decides which of the page's cells can run.
func (p *page) survey(ctx context.Context, positions []int) {
	if p.site.runtime == nil {
		return
	}
	if language := p.shared.Language; language != "" && language != "go" {
		p.warnings = append(p.warnings, printable(fmt.Sprintf("%s: it is in %.30s and only Go runs in a page, so its page is not live", p.source.Path, language)))
		return
	}
	plan, doubtful := live.Plan{}, map[int]string{}
	if !p.source.Prompt {
		plan, doubtful = live.Survey(ctx, p.shared)
	}
	plan.Prompt = p.source.Prompt
	plan.Files = p.source.Files
	plan.Runtime = p.site.runtimeName
	platform, _ := json.Marshal([]any{p.site.runtimeHash, plan.Files})
	plan.Platform = shortHash(platform)
	edition := append([]byte(plan.Platform), p.shared.Metadata(mark.MetadataKey)...)
	for _, c := range p.shared.Cells {
		if c.Type == "code" {
			edition = fmt.Appendf(edition, "%q%q", c.ID, c.Source)
		}
	}
	plan.Edition = shortHash(edition)
	p.plan = &plan
	for i, position := range positions {
		p.position = position
		if plan.Locked[i] != "" {
			p.warn("it keeps its stored output, and cannot be run in the page: %s", plan.Locked[i])
		} else if doubtful[i] != "" {
			p.warn("it does not compile in the page as it stands: %s", doubtful[i])
		}
	}
}

// Exercises returns those that a live page marks, for the index.
func (p *page) Exercises() []mark.Question {
	if p.plan == nil || p.plan.HandIns == nil {
		return nil
	}
	sheet, err := mark.ReadMetadata(string(p.shared.Metadata(mark.MetadataKey)))
	if err != nil {
		return nil // the page itself says so
	}
	return sheet.Blank("").Questions
}

// Edition lets the index tell whether its ticks were earned on this version of a live page.
func (p *page) Edition() string { return p.plan.Edition }

// WithoutScripts says what the reader loses if the page's scripts are blocked.
func (p *page) WithoutScripts() string {
	switch {
	case p.plan != nil:
		return "its cells cannot be edited or run, and any work that you did here is not shown"
	case bytes.Contains([]byte(p.body), []byte("<queenslab-")):
		return "its questions take no answers and its players do not move"
	}
	return ""
}

// liveEnding returns what a live page has at the end of its body, where it holds up nothing.
func (p *page) liveEnding() string {
	if p.plan == nil {
		return ""
	}
	plan, _ := json.Marshal(p.plan)
	ending := `<script data-plan="` + escape(string(plan)) + `">` + live.Script() + "</script>\n"
	if p.plan.Runtime == "" {
		ending += "<script>" + string(p.site.runtime) + "</script>\n"
	}
	return ending
}

// liveSources returns what a live page adds to the script-src of its policy.
func (p *page) liveSources() string {
	if p.plan == nil {
		return ""
	}
	sources := " 'wasm-unsafe-eval'"
	if p.plan.Runtime != "" {
		sources += " file: blob:"
	}
	if !p.trusted { // beside a hash, a browser ignores 'unsafe-inline'
		_, player := figure.PlayerScript()
		sources += hashSource(live.Script()) + hashSource(player)
		if p.plan.Runtime == "" {
			sources += hashSource(string(p.site.runtime))
		}
	}
	return sources + "; worker-src blob:"
}

// LiveStyle returns the rules that a live page adds to the style sheet.
func (p *page) LiveStyle() template.CSS {
	if p.plan == nil {
		return ""
	}
	return template.CSS(live.Style())
}
