package drill

// Progress is a student's standing on each misconception, by name. question.js keeps the same in a browser.
type Progress map[string]Standing

// A Standing is how a student has fared on the drills that test one misconception.
type Standing struct {
	Streak int  `json:"streak"` // of right answers, up to now
	Shown  bool `json:"shown"`  // an answer has matched it
}

// FirmStreak is how many right answers in a row make an idea firm.
const FirmStreak = 3

// IsFirm reports whether the last few answers were right.
func (s Standing) IsFirm() bool { return s.Streak >= FirmStreak }

// need is the higher the sooner it should come up.
func (s Standing) need() float64 {
	switch {
	case s.IsFirm():
		return 0
	case s.Shown:
		return 7 - float64(s.Streak)
	case s.Streak == 0:
		return 4.5
	}
	return 2
}

// Record takes in the answer to a drill.
func (p Progress) Record(d Drill, answer string) {
	isRight, matched := d.Judge(answer)
	for _, m := range d.Mistakes {
		s := p[m.Name]
		switch {
		case isRight:
			s.Streak++
		case matched == nil:
			s.Streak = 0
		case matched.Name == m.Name:
			s = Standing{Shown: true}
		}
		p[m.Name] = s
	}
}
