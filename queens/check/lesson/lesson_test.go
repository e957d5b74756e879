package lesson_test

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"queenslab/queens"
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
