package models

import "time"

const (
	// lessonLasts is how long a refusal is remembered. The prompt may only have been dense, or the server may be updated.
	lessonLasts = time.Hour

	smallestBudget = 1500
)

// lessons are what a model has refused.
type lessons struct {
	toolsAt   time.Time
	tooLong   int // the size of the shortest prompt that it has lately refused
	tooLongAt time.Time
}

func stillHolds(learnt time.Time) bool { return time.Since(learnt) <= lessonLasts }

// CallsTools reports whether the model can use tools, as far as is known.
func (m Model) CallsTools() bool { return !stillHolds(m.look().refused.toolsAt) }

// LearnNoTools notes that the model has refused a prompt with tools.
func (m Model) LearnNoTools() {
	m.learn(func(r *record) { r.refused.toolsAt = time.Now() })
}

// Budget is the size that a prompt is made to fit: the configured one, unless the model has refused less.
func (m Model) Budget(configured int) int {
	refused := m.look().refused
	if !stillHolds(refused.tooLongAt) {
		return configured
	}
	justUnder := refused.tooLong - refused.tooLong/4
	return min(configured, max(justUnder, smallestBudget))
}

// LearnTooLong notes that the model has refused a prompt of this size.
func (m Model) LearnTooLong(size int) {
	m.learn(func(r *record) {
		if size < r.refused.tooLong || !stillHolds(r.refused.tooLongAt) {
			r.refused.tooLong, r.refused.tooLongAt = size, time.Now()
		}
	})
}
