package e2e

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	. "queenslab/notebooks/internal/labtest"
)

// The page is opened from disk, at a phone's width, by a student who holds one misconception.
func TestDrillsOnAPhone(t *testing.T) {
	t.Parallel()
	r, u := newReader(t), NewUser(t)
	Must(t, u.Queenslab("render", "--no-run"))
	r.BecomePhone()
	r.beforeEachPage(`let seed = 1; Math.random = () => (seed = seed * 48271 % 2147483647) / 2147483647`) // for the same deal each time
	r.open(u.Path("site/drills.html"))
	const belief = "defer reads its arguments at the end"
	card := each("queenslab-question") + ".find(q => q.checkVisibility())"
	data := "JSON.parse(" + card + ".dataset.question)"
	named := 0
	for i := range 20 {
		r.want("!" + card + ".querySelector('details').open && document.documentElement.scrollWidth <= 375")
		r.Screenshot(fmt.Sprint("asked-", i))
		mistake := fmt.Sprintf("%s.mistakes.find(m => m.name == %q)", data, belief)
		answer := evaluate[string](t, r.Browser, mistake+"?.answer ?? "+data+".truth")
		told := evaluate[string](t, r.Browser, mistake+"?.sentence ?? '✓ Right'")
		r.Click(card + ".querySelector('input')")
		r.Do(chromedp.KeyEvent(strings.Join(strings.Fields(answer), ", ") + "\r"))
		Contains(t, evaluate[string](t, r.Browser, card+".innerText"), told)
		r.Await(card + ".querySelector('.queenslab-stepper').offsetHeight > 200")
		r.Screenshot(fmt.Sprint("answered-", i))
		r.want(labelled(card, "Next drill") + ".getBoundingClientRect().top - " + card + ".querySelector('[role=status]').getBoundingClientRect().bottom < 200")
		if told != "✓ Right" {
			named++
		}
		r.Click(labelled(first("queenslab-deck"), "Next drill"))
	}
	// An even deal would ask about it twice at most.
	if named < 4 {
		t.Errorf("the misconception was named in %d drills of 20", named)
	}
	standings := first("queenslab-deck > details") + ".textContent"
	before := evaluate[string](t, r.Browser, standings)
	Contains(t, before, "0 of 3 · "+belief, "✓ firm · ")
	r.open(u.Path("site/drills.html"))
	wantEqual(t, evaluate[string](t, r.Browser, standings), before)

	answers := Read(t, filepath.Join(Root(), "queens/draw/figure/testdata/answers.json"))
	wantEqual(t, evaluate[string](t, r.Browser, misread+"("+answers+")"), "")
}

// misread gives a question each of the answers on which the terminal is tested, and lists those that get another verdict.
const misread = `(cases => {
	const faults = [];
	const expect = (data, typed, verdict) => {
		const question = document.createElement('queenslab-question');
		question.dataset.question = JSON.stringify(data);
		question.innerHTML = '<details><summary></summary></details>';
		document.body.append(question);
		if (!data.choices) question.querySelector('input').value = typed.replaceAll('\n', ' ');
		question.querySelector('button').click();
		if (!question.textContent.includes(verdict)) faults.push(typed + ' for ' + data.truth + ': ' + question.textContent);
	};
	for (const {truth, right, unclear, wrong} of cases) {
		for (const typed of right) expect({truth}, typed, '✓');
		for (const typed of unclear) expect({truth}, typed, 'Type just the values');
		for (const typed of wrong) expect({truth}, typed, '✗');
	}
	expect({truth: '{1 2}', choices: ['[1 2]', '{1 2}']}, 'the first button', '✗');
	return faults.join('\n');
})`
