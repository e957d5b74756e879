package lesson_test

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"queenslab/queens"
	"queenslab/queens/check"
	"queenslab/queens/check/lesson"
)

// These sleep on synctest's clock. A browser too can tell only how long a call has been waited for.

func TestAnEndlessSearchIsSoonReported(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		stuck := make(chan struct{})
		defer close(stuck)
		evolved := lesson.Evolve(func(n, _ int, measure func(queens.Board) int) queens.Board {
			measure(queens.RandomGenotype(n))
			<-stuck
			return nil
		})
		packed := lesson.Search(func(lesson.Knapsack, int, func()) []int {
			<-stuck
			return nil
		})
		for _, report := range []string{evolved.String(), packed.String()} {
			if !strings.Contains(report, "no result after 5s") {
				t.Error(report)
			}
		}
	})
}

func TestASlowSearchIsWaitedFor(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		report := lesson.Search(func(k lesson.Knapsack, budget int, counted func()) []int {
			for range budget {
				time.Sleep(100 * time.Millisecond)
				counted()
			}
			return k.Best()
		})
		if !strings.Contains(report.String(), "1/1") {
			t.Error(report)
		}
	})
}

func TestAWrongResultComesWithALineThatStepsIt(t *testing.T) {
	safe := func(b queens.Board, col, row int) bool {
		for c := range col {
			if down := row - b[c]; down == 0 || down == col-c || down == c-col {
				return false
			}
		}
		return true
	}
	never := func(queens.Board, int) bool { return false }
	for line, report := range map[string]check.Report{
		"%step solve(queens.Board{0}, 0)":            lesson.Solve(never, safe),
		"%step safe(queens.Board{0}, 0, 1)":          lesson.Solve(never, func(queens.Board, int, int) bool { return false }),
		"%step tournament([]int{30, 40, 10, 20}, 2)": lesson.Tournament(func(fitness []int, _ int) int { return fitness[0] }),
	} {
		if !strings.Contains(report.String(), line) {
			t.Errorf("%s is not in\n%s", line, report)
		}
	}
}
