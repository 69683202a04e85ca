package models

import (
	"cmp"
	"context"
	"time"

	"lull/bot/contract"
)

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

// refusal is the shortest prompt of one kind that a model has lately found too long.
type refusal struct {
	size int
	at   time.Time
}

// Refused returns a size to stay under for each kind of prompt that the model has found too long, and 0 for the others.
func (m Model) Refused() (sizes [contract.StuffKinds]int) {
	for kind, r := range m.look().tooLong {
		if stillHolds(r.at) {
			sizes[kind] = max(r.size-r.size/4, smallestBudget)
		}
	}
	return sizes
}

// LearnTooLong notes that the model has refused a prompt of this kind and size.
func (m Model) LearnTooLong(kind contract.Stuff, size int) {
	m.learn(func(r *record) {
		if known := r.tooLong[kind]; size < known.size || !stillHolds(known.at) {
			r.tooLong[kind] = refusal{size, time.Now()}
		}
	})
}

// A count may move a rate within these bounds. Marks never get cheaper, because what holds for
// the punctuation of prose does not hold for a table of figures.
var (
	lowestRates  = contract.Rates{contract.Letters: 70, contract.Marks: 100, contract.Scripts: 40, contract.Pictures: 25}
	highestRates = contract.Rates{contract.Letters: 150, contract.Marks: 150, contract.Scripts: 200, contract.Pictures: 400}
)

// Rates returns what the model spends on each kind of content, as far as its server's counts have shown.
func (m Model) Rates() contract.Rates { return m.look().rates }

// LearnCount puts the error of an estimate down to the kind of content that the prompt mostly was.
// A rate rises at once and falls slowly, since an estimate that is too low costs more than one that is too high.
func (m Model) LearnCount(prompt contract.Bulk, tokens int) {
	kind, counted := prompt.Kind(), int64(tokens)*contract.BytesPerToken
	others := prompt
	others[kind] = 0
	m.learn(func(r *record) {
		isPartial := counted < int64(r.rates.Size(prompt))/2 // some servers leave out what they had cached, or have cut
		if isPartial || prompt[kind] == 0 {
			return
		}
		shown := (counted - int64(r.rates.Size(others))) * contract.UsualRate / int64(prompt[kind])
		rate := int(min(max(shown, int64(lowestRates[kind])), int64(highestRates[kind])))
		r.rates[kind] = max(rate, (rate+cmp.Or(r.rates[kind], contract.UsualRate))/2)
	})
}

// ContextTokens is the size of the model's context as Measure last found it, or 0.
func (m Model) ContextTokens() int { return m.look().contextTokens }

// Measure has the model find out about itself, unless it is down or wants a pause.
func (m Model) Measure(ctx context.Context) {
	sizer, canTell := m.client.(contract.Sizer)
	if known := m.look(); !canTell || known.failures >= downAfter || time.Now().Before(known.pausedUntil) {
		return
	}
	if tokens := sizer.ContextTokens(ctx); tokens > 0 {
		m.learn(func(r *record) { r.contextTokens = tokens })
	}
}
