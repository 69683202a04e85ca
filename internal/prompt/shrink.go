package prompt

import (
	"fmt"

	"lull/bot/contract"
	"lull/internal/clip"
	"lull/internal/notice"
)

// Shrink gives up the past, in a few steps, before it touches the burst. It reports false if there is nothing left to cut.
func (l *Layout) Shrink() bool {
	const halvings = 2
	l.shrinks++
	longest := 0
	for _, c := range l.burst.calls {
		longest = max(longest, len(c.Result))
	}
	switch {
	case len(l.history) > 1 && l.shrinks <= halvings:
		l.history = l.history[(len(l.history)+1)/2:]
	case len(l.history) > 0 || l.summary != "" || l.overheard != "":
		l.history, l.summary, l.overheard = nil, "", ""
	case longest > max(2*LeastUseful, len(l.burst.asked)):
		l.burst.calls = clipResults(l.burst.calls, max(longest/4, LeastUseful))
	case len(l.burst.asked) > 2*LeastUseful:
		l.burst.asked = clip.Middle(l.burst.asked, min(len(l.burst.asked)/2, max(l.capacity.Bytes, LeastUseful)))
		l.Notes = l.Notes.ThenOnce(notice.BurstClipped.Text())
	case len(l.tools) > 0:
		l.tools = nil
	case len(l.system) > 2*LeastUseful:
		l.system = clip.Middle(l.system, len(l.system)/2)
		l.Notes = l.Notes.ThenOnce(notice.PromptClipped.Text())
	default:
		return false
	}
	l.measureFixedPart()
	return true
}

// fitCeiling cuts a prompt that the server is known not to take, and tells the chat. Ollama would drop its beginning without a word.
func (l *Layout) fitCeiling() {
	excess := func() int { return l.Size() - l.capacity.Ceiling }
	if l.capacity.Ceiling == 0 || excess() <= 0 {
		return
	}
	picture := l.size(pictureBulk(1))
	picturesThatFit := func() int {
		return (l.size(contract.Bulk{contract.Pictures: l.Bulk()[contract.Pictures]}) - excess()) / picture
	}
	l.boundPictures(picturesThatFit())
	for excess() > 0 && excess() <= l.size(total(l.history, exchange.text)) { // the past goes first, if that is enough
		l.Shrink()
	}
	if kept := max(picturesThatFit(), 1); kept < len(l.burst.pictures) {
		l.burst.pictures = l.burst.pictures[:kept]
		l.burst.asked += fmt.Sprintf("\n[Only the first %d pictures could be shown to you.]", kept)
		l.Notes = l.Notes.ThenOnce(notice.TooManyPictures.With(kept))
	}
	asked := l.size(contract.BulkOf(l.burst.asked))
	if left := asked - excess(); left < asked && left > 2*LeastUseful {
		l.burst.asked = clipTo(l.burst.asked, left, l.capacity.Rates)
		l.Notes = l.Notes.ThenOnce(notice.BurstClipped.Text())
	}
	for canShrink := true; canShrink && excess() > 0; {
		canShrink = l.Shrink()
	}
}

// DropPictures reports false if there are none.
func (l *Layout) DropPictures() bool {
	hadAny := l.PictureMemory() > 0
	for i := range l.history {
		l.history[i].pictures = nil
	}
	if len(l.burst.pictures) > 0 {
		l.burst.pictures = nil
		l.burst.asked += "\n[The pictures could not be shown to you.]"
		l.Notes = l.Notes.ThenOnce(notice.NoVision.Text())
	}
	return hadAny
}

// NoteSilentCut is for servers, such as Ollama, that cut a long prompt rather than refuse it. They then count a whole
// context, or far fewer tokens than the burst must have.
func (l *Layout) NoteSilentCut(counted, context int) {
	const smallestWindow, slack = 1024, 16 // a lower count is no count at all
	burst := l.size(contract.BulkOf(l.burst.asked))
	countsTooFew := burst > l.capacity.Largest() && int64(counted) < contract.EstimateTokens(len(l.burst.asked))/2
	isFull := context > 0 && counted >= context-slack && counted <= context
	if counted >= smallestWindow && (countsTooFew || isFull) {
		l.Notes = l.Notes.ThenOnce(notice.BurstMaybeCut.Text())
	}
}

// DropTools offers none, and words the earlier calls as text.
func (l *Layout) DropTools() {
	l.tools, l.capacity.CallsTools = nil, false
	l.measureFixedPart()
}
