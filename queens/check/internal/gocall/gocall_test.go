package gocall

import "testing"

func TestOnlyCallsThatCanBeRunAreOffered(t *testing.T) {
	for evidence, want := range map[string]string{
		"safe(queens.Board{1, 0}, 1, 2)\ngot  true":             "safe(queens.Board{1, 0}, 1, 2)",
		"a := newRecord()\na(40) // the second call\nwant true": "a := newRecord(); a(40)",
		"k := lesson.NewKnapsack(3, 1)\nmutate(k, nil)":         "k := lesson.NewKnapsack(3, 1); mutate(k, nil)",
		"evolve(8, 100, measure)":                               "",
		"It prints (nothing)":                                   "",
	} {
		if got := Leading(evidence); got != want {
			t.Errorf("%q gives %q, want %q", evidence, got, want)
		}
	}
}
