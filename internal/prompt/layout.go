package prompt

import (
	"slices"

	"lull/bot/contract"
	"lull/internal/notice"
)

// Layout is an Input that has been made to fit a model. It can be cut down further if the model refuses it.
type Layout struct {
	CutThrough int64       // the last exchange of the history that did not fit, or 0
	Notes      notice.Text // what the chat should know was left out

	capacity   Capacity
	kind       contract.Stuff // of the history and the burst, before any cut
	fixed      contract.Bulk  // of the next three
	system     string
	summary    string
	tools      []contract.ToolSpec
	outOfSteps bool
	history    []exchange
	overheard  string
	burst      exchange
	mark       *Mark
	crossed    int64
	shrinks    int
}

// frame lays out what every prompt holds, whatever its history and burst.
func (in Input) frame(capacity Capacity) *Layout {
	l := &Layout{capacity: capacity, summary: in.Memory.Summary}
	if capacity.CallsTools {
		l.tools = in.Tools
	}
	l.system = in.system(len(l.tools) > 0)
	l.measureFixedPart()
	return l
}

func (in Input) burst() exchange {
	messages := in.Messages
	if len(in.Passages) > 0 {
		messages = WithPieces(messages, in.Passages...)
	}
	return exchange{
		preface: stampLine(messages[0]), asked: in.Run.preface() + transcript(messages, in.Group), documents: documentsIn(messages),
		pictures: in.Pictures, calls: in.Calls,
	}
}

// WithPieces returns a burst whose last message has further texts after those of its files.
func WithPieces(messages []contract.Message, pieces ...contract.Piece) []contract.Message {
	messages = slices.Clone(messages)
	last := &messages[len(messages)-1]
	last.FileTexts = slices.Concat(last.FileTexts, pieces)
	return messages
}

// LayOut gives the burst its room first, whatever its size, unless the server is known not to take it. The past gets what is left.
func (in Input) LayOut(capacity Capacity) *Layout {
	l := in.frame(capacity)
	l.history, l.burst = exchanges(in.Memory, in.Group), in.burst()
	l.kind = total(l.history, exchange.whole).Plus(l.burst.whole()).Kind()
	room := l.room() - l.size(l.burst.text())
	if in.Mark != nil {
		l.mark, l.crossed = in.Mark, in.Crossed
		room -= len(l.mark.note)
	}
	l.overheard = overheard(in.Overheard, min(room, l.talkRoom())/2, capacity.Rates)
	l.fitHistory(room - l.size(contract.BulkOf(l.overheard)))
	l.boundPictures(MaxPictures)
	if in.OutOfSteps {
		l.tools, l.outOfSteps = nil, true
		l.measureFixedPart()
	}
	l.fitCeiling()
	return l
}

// fitHistory cuts a history that has outgrown its room. Pictures count towards that, but they
// never push out a recent exchange, because their size is only a guess.
func (l *Layout) fitHistory(room int) {
	whole, rates := l.history, l.capacity.Rates
	if l.size(total(whole, exchange.whole).Plus(pictureBulk(len(l.burst.pictures)))) <= room {
		return
	}
	kept := recent(whole, min(room, keptOnCut(l.talkRoom())), rates)
	l.history = squeeze(whole[len(whole)-kept:], room, rates)
	// The last exchange is only left out of this prompt, since the next burst may be smaller.
	if dropped := len(whole) - max(len(l.history), 1); dropped > 0 {
		l.CutThrough = whole[dropped-1].number
	}
}

// boundPictures keeps the newest pictures of the history, so that the prompt has at most so many.
func (l *Layout) boundPictures(most int) {
	left := max(most-len(l.burst.pictures), 0)
	for i := range slices.Backward(l.history) {
		e := &l.history[i]
		e.pictures = e.pictures[:min(len(e.pictures), left)]
		left -= len(e.pictures)
	}
}

// ShowsWhole reports whether an exchange of the history is in the prompt, and uncut.
func (l *Layout) ShowsWhole(number int64) bool {
	return slices.ContainsFunc(l.history, func(e exchange) bool { return e.ownNumber == number && !e.clipped })
}

// OffersTools reports whether the prompt has any left.
func (l *Layout) OffersTools() bool { return len(l.tools) > 0 }

// ShowsPictures reports whether the burst has any left.
func (l *Layout) ShowsPictures() bool { return len(l.burst.pictures) > 0 }

// PictureMemory is how many bytes the pictures take once they are loaded.
func (l *Layout) PictureMemory() (bytes int64) {
	for _, e := range append(slices.Clip(l.history), l.burst) {
		for _, picture := range e.pictures {
			bytes += int64(picture.Size)
		}
	}
	return bytes
}
