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
	return l
}

func (in Input) burst() exchange {
	return exchange{preface: stampLine(in.Messages[0]), asked: transcript(in.Messages, in.Group), pictures: in.Pictures, calls: in.Calls}
}

// LayOut gives the burst its room first, whatever its size. The past gets what is left.
func (in Input) LayOut(capacity Capacity) *Layout {
	l := in.frame(capacity)
	l.history = exchanges(in.Memory, in.Group)
	l.burst = in.burst()
	room := l.room() - l.burst.textSize()
	if in.Mark != nil {
		l.mark, l.crossed = in.Mark, in.Crossed
		room -= len(l.mark.note)
	}
	l.overheard = overheard(in.Overheard, room/2)
	l.fitHistory(room - len(l.overheard))
	l.boundPictures()
	if in.OutOfSteps {
		l.tools, l.outOfSteps = nil, true
	}
	return l
}

// RoomLeft is how many more bytes the burst may take.
func (in Input) RoomLeft(capacity Capacity) int {
	return in.frame(capacity).room() - in.burst().textSize()
}

// room is what the history and the burst share. It is never less than a quarter
// of the prompt, or many tools would make the model forget the last line.
func (l *Layout) room() int {
	const leastShare = 4
	return max(l.capacity.Bytes-l.fixedSize(), l.capacity.Bytes/leastShare)
}

func (l *Layout) fixedSize() int {
	const specBytes = 70 // the JSON around one
	size := len(l.system) + len(l.summary)
	for _, spec := range l.tools {
		size += specBytes + len(spec.Name) + len(spec.Description) + len(spec.Parameters)
	}
	return size
}

// Size is how many bytes the prompt is taken to cost.
func (l *Layout) Size() int {
	return l.fixedSize() + total(l.history, exchange.size) + len(l.overheard) + l.burst.size()
}

// fitHistory cuts a history that has outgrown its room. Pictures count towards that, but they
// never push out a recent exchange, because their size is only a guess.
func (l *Layout) fitHistory(room int) {
	whole := l.history
	if total(whole, exchange.size)+len(l.burst.pictures)*PictureBytes <= room {
		return
	}
	kept := recent(whole, min(room, keptOnCut(l.room())))
	l.history = squeeze(whole[len(whole)-kept:], room)
	// The last exchange is only left out of this prompt, since the next burst may be smaller.
	if dropped := len(whole) - max(len(l.history), 1); dropped > 0 {
		l.CutThrough = whole[dropped-1].number
	}
}

// boundPictures keeps the newest, if there are more than one request may have.
func (l *Layout) boundPictures() {
	pictures := len(l.burst.pictures)
	for i := range slices.Backward(l.history) {
		e := &l.history[i]
		e.pictures = e.pictures[:min(len(e.pictures), MaxPictures-pictures)]
		pictures += len(e.pictures)
	}
}

// IsNearlyFull reports whether the history should be summarised once an answer of this size has joined it.
func (l *Layout) IsNearlyFull(answerBytes int) bool {
	return total(l.history, exchange.textSize)+l.burst.textSize()+answerBytes > nearlyFull(l.room())
}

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
