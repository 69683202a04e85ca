package prompt

import "lull/bot/contract"

// RoomLeft is how much more the burst may take.
func (in Input) RoomLeft(capacity Capacity) int {
	l := in.frame(capacity)
	l.burst = in.burst()
	l.kind = l.burst.whole().Kind()
	return l.room() - l.size(l.burst.text())
}

// RoomForDocuments is RoomLeft for a document, which may take a prompt past the size that talk keeps to.
func (in Input) RoomForDocuments(capacity Capacity) int {
	capacity.Bytes = capacity.Largest()
	return in.RoomLeft(capacity)
}

// FixedPart is what every prompt takes before a word is said.
func (in Input) FixedPart(capacity Capacity) contract.Prompt {
	l := in.frame(capacity)
	return contract.Prompt{System: l.system, Tools: l.tools}
}

// ToolBulk is what some tools take of a prompt.
func ToolBulk(tools []contract.ToolSpec) (bulk contract.Bulk) {
	const specBytes = 70 // the JSON around one
	for _, spec := range tools {
		schema := contract.BulkOf(spec.Parameters)
		bulk = bulk.Plus(contract.BulkOf(spec.Name, spec.Description))
		bulk[contract.Scripts] += schema[contract.Scripts]
		// A schema's marks come in runs that make one token, so they cost no more than letters.
		bulk[contract.Letters] += schema[contract.Letters] + schema[contract.Marks]/contract.BytesPerToken + specBytes
	}
	return bulk
}

func (l *Layout) measureFixedPart() {
	l.fixed = contract.BulkOf(l.system, l.summary).Plus(ToolBulk(l.tools))
}

func (l *Layout) size(bulk contract.Bulk) int { return l.capacity.Rates.Size(bulk) }

// room is what the history and the burst share.
func (l *Layout) room() int {
	documents := total(l.history, func(e exchange) contract.Bulk { return e.documents })
	return l.roomWith(l.size(documents.Plus(l.burst.documents)))
}

func (l *Layout) talkRoom() int { return l.roomWith(0) }

// roomWith is never less than a quarter of the prompt, or many tools would make the model forget the last line.
func (l *Layout) roomWith(documents int) int {
	const leastShare = 4
	fixed := l.size(l.fixed)
	limit := min(l.capacity.Bytes+fixed+documents, l.capacity.Largest())
	if refused := l.capacity.Refused[l.kind]; refused > 0 {
		limit = min(limit, refused)
	}
	return max(limit-fixed, limit/leastShare)
}

// Bulk is all that the prompt holds.
func (l *Layout) Bulk() contract.Bulk {
	said := contract.BulkOf(l.overheard).Plus(l.burst.whole())
	if mark := l.OfferedMark(); mark != nil {
		said = said.Plus(contract.BulkOf(mark.note))
	}
	return l.fixed.Plus(total(l.history, exchange.whole)).Plus(said)
}

// Size is what the prompt is taken to cost.
func (l *Layout) Size() int { return l.size(l.Bulk()) }

// Kind is what the history and the burst mostly are.
func (l *Layout) Kind() contract.Stuff { return l.kind }

// IsNearlyFull reports whether the history should be summarised once this answer has joined it.
func (l *Layout) IsNearlyFull(answer string) bool {
	text := total(l.history, exchange.text).Plus(l.burst.text()).Plus(contract.BulkOf(answer))
	return l.size(text) > nearlyFull(l.room())
}
