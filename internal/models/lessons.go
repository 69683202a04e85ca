package models

import "time"

const (
	// lessonLasts is how long a refusal is remembered. The prompt may only have been dense, or the server may be updated.
	lessonLasts = time.Hour

	smallestBudget = 1500
)

func stillHolds(learnt time.Time) bool { return time.Since(learnt) <= lessonLasts }

// CallsTools reports whether the model can use tools, as far as is known.
func (m Model) CallsTools() bool { return !stillHolds(m.look().noToolsAt) }

// LearnNoTools notes that the model has refused a prompt with tools.
func (m Model) LearnNoTools() {
	m.learn(func(r *record) { r.noToolsAt = time.Now() })
}

// Budget is the size that a prompt is made to fit: the configured one, unless the model has refused less.
func (m Model) Budget(configured int) int {
	known := m.look()
	if !stillHolds(known.tooLongAt) {
		return configured
	}
	justUnder := known.tooLong - known.tooLong/4
	return min(configured, max(justUnder, smallestBudget))
}

// LearnTooLong notes that the model has refused a prompt of this size.
func (m Model) LearnTooLong(size int) {
	m.learn(func(r *record) {
		if size < r.tooLong || !stillHolds(r.tooLongAt) {
			r.tooLong, r.tooLongAt = size, time.Now()
		}
	})
}
