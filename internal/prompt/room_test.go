package prompt_test

import (
	"strings"
	"testing"

	"lull/bot/contract"
	"lull/internal/notice"
	"lull/internal/prompt"
)

func TestDenseTalkIsCutSooner(t *testing.T) {
	for text, wantCut := range map[string]bool{"plain words": false, "1,25\n": true, "слово": true, "മലയാ": true} {
		history := talk(6, 0)
		for i := 1; i < len(history); i += 2 {
			history[i].Text = strings.Repeat(text, 1100/len(text))
		}
		l := after(history...).LayOut(usual)
		expect(t, text, l.CutThrough != 0, wantCut)
		expect(t, text+" fits", l.Size() <= usual.Bytes, true)
	}
}

func TestOnlyDocumentsTakeAPromptPastTheSizeForTalk(t *testing.T) {
	roomy := usual
	roomy.WithDocuments = 10 * usual.Bytes
	withDocument := talk(3, 1000)
	withDocument[0].FileTexts = []contract.Piece{{Origin: contract.FromDocument, Text: strings.Repeat("d", 5*usual.Bytes)}}
	expect(t, "cut with a document", after(withDocument...).LayOut(roomy).CutThrough, 0)
	expect(t, "cut of as much talk", after(talk(30, 1000)...).LayOut(roomy).CutThrough, 29)
	expect(t, "room for documents", after().RoomForDocuments(roomy)/usual.Bytes, 9)
	expect(t, "room for results", after().RoomLeft(roomy), usual.Bytes-len("now"))
}

func TestARefusalShortensOnlyPromptsOfItsKind(t *testing.T) {
	capacity := usual
	capacity.Refused[contract.Pictures] = 3000
	in := after(talk(6, 1000)...)
	expect(t, "cut of plain talk", in.LayOut(capacity).CutThrough, 0)
	in.Pictures = pictures(1)
	expect(t, "cut with a photo", in.LayOut(capacity).CutThrough, 5)
}

func TestNoPromptPassesAKnownCeiling(t *testing.T) {
	capacity := usual
	capacity.Ceiling = usual.Bytes + 1500
	album := after(talk(1, 100)...)
	album.Pictures = pictures(5)
	afterMuchTalk := after(talk(1, 5000)...)
	afterMuchTalk.Pictures = pictures(4)
	for name, tc := range map[string]struct {
		in    prompt.Input
		note  notice.Text
		keeps string
	}{
		"pasted figures": {prompt.Input{Messages: messages{person(0, strings.Repeat("104.52,", 800)+"total?")}}, notice.BurstClipped.Text(), "total?"},
		"an album":       {album, notice.TooManyPictures.With(4), "q1, now"},
		"the past first": {afterMuchTalk, nil, "now"},
		"long but light": {prompt.Input{Messages: messages{person(0, strings.Repeat("word ", 1850))}}, nil, "word"},
	} {
		l := tc.in.LayOut(capacity)
		expect(t, name+" uses most of the room", l.Size() <= capacity.Ceiling && l.Size() > capacity.Ceiling*3/4, true)
		expect(t, name, l.Notes.String(), tc.note.String())
		expect(t, name+" keeps "+tc.keeps, strings.Contains(asked(l), tc.keeps), true)
	}
}
