package prompt_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"lull/bot/contract"
	"lull/internal/notice"
	"lull/internal/prompt"
)

// withRoom is a capacity that leaves so many bytes for the history.
func withRoom(in prompt.Input, bytes int) prompt.Capacity {
	return prompt.Capacity{Bytes: usual.Bytes - in.RoomLeft(usual) + bytes, CallsTools: true}
}

func TestTheHistoryIsCutRarelyAndByMuch(t *testing.T) {
	const due = "[A reminder fell due], "
	reminders := messages{reminder(3, "r"), reminder(4, "r"), reminder(5, "r"), reminder(6, "r")}
	for name, tc := range map[string]struct {
		history    messages
		room       int
		want       string
		cutThrough int64
	}{
		"it just fits":                       {talk(4, 996), 4000, "q1, q2, q3, q4, now", 0},
		"a byte more cuts it to the last":    {talk(4, 996), 3999, "q4, now", 3},
		"a fifth of the room is kept":        {talk(30, 193), 3000, "q28, q29, q30, now", 27},
		"the last is left out, but not lost": {talk(2, 998), 500, "now", 1},
		"reminders do not push the last out": {slices.Concat(talk(2, 998), reminders[:3]), 1500, "q2, " + due + due + due + "now", 1},
		"a fourth reminder stands alone":     {slices.Concat(talk(2, 998), reminders), 1500, due + "now", 5},
	} {
		in := after(tc.history...)
		l := in.LayOut(withRoom(in, tc.room))
		expect(t, name, asked(l), tc.want)
		expect(t, name+": cut through", l.CutThrough, tc.cutThrough)
	}
}

func TestALongLastExchangeLosesItsMiddle(t *testing.T) {
	long := "start" + strings.Repeat("x", 20000) + "end"
	in := after(stamped(person(1, long)), model(1, long))
	l := in.LayOut(usual)
	for _, turn := range request(l).Turns[:2] {
		expect(t, "what is left", strings.ReplaceAll(turn.Text, "x", ""), "start\n[…]\nend")
	}
	if l.Size() > usual.Bytes || l.Size() < usual.Bytes-100 {
		t.Errorf("the prompt takes %d bytes of %d", l.Size(), usual.Bytes)
	}
}

func TestResultsAreCutBeforeWords(t *testing.T) {
	in := after(talk(1, 2000)...)
	in.Memory.Calls = []contract.Call{done(1, strings.Repeat("r", 20000))}
	in.Memory.Calls[0].Exchange, in.Memory.Calls[0].Answered = 1, true
	got := request(in.LayOut(usual)).Turns
	expect(t, "the result is cut", len(got[1].Calls[0].Result) <= prompt.LeastUseful, true)
	expect(t, "the answer's size", len(got[2].Text), 2000)
}

func TestHugeToolsLeaveRoomForTheLastExchange(t *testing.T) {
	in := after(talk(1, 1000)...)
	in.Tools = []contract.ToolSpec{{Description: strings.Repeat("d", 2*usual.Bytes)}}
	expect(t, "turns", asked(in.LayOut(usual)), "q1, now")
}

func TestOtherTalkTakesAtMostHalfTheRoom(t *testing.T) {
	in := after()
	for _, letter := range []string{"X", "Y", "Z"} {
		in.Overheard = append(in.Overheard, person(0, strings.Repeat(letter, 400)))
	}
	got := asked(in.LayOut(withRoom(in, 2000)))
	expect(t, "bytes of each line", []int{strings.Count(got, "X"), strings.Count(got, "Y"), strings.Count(got, "Z")}, []int{0, 400, 400})
}

func TestPictures(t *testing.T) {
	in := after(talk(3, 10)...)
	in.Memory.Readings = []contract.Reading{{Exchange: 1, Pictures: pictures(5)}, {Exchange: 2, Pictures: pictures(5)}}
	in.Pictures = pictures(13)
	l := in.LayOut(usual)
	expect(t, "the newest twenty, with their exchanges", asked(l), "q1 +2, q2 +5, q3, now +13")
	expect(t, "memory", l.PictureMemory(), 20*1000)
	erased := l.Prompt(func(int64) (contract.Image, bool) { return contract.Image{}, false })
	expect(t, "erased pictures", erased.Turns[0].Images, nil)

	expect(t, "dropped", l.DropPictures(), true)
	expect(t, "turns", asked(l), "q1, q2, q3, now\n[The pictures could not be shown to you.]")
	expect(t, "notes", l.Notes.String(), notice.NoVision.Text().String())
	expect(t, "shows pictures", l.ShowsPictures(), false)
	expect(t, "dropped again", l.DropPictures(), false)

	in.Pictures = nil
	l = in.LayOut(usual)
	expect(t, "dropped from the history", l.DropPictures(), true)
	expect(t, "notes on old pictures", l.Notes, nil)
}

func TestShrinkGivesUpTheLeastImportantFirst(t *testing.T) {
	in := after(talk(8, 10)...)
	in.Memory.Summary, in.Overheard = "Notes.", messages{person(0, "Other talk.")}
	in.Messages = messages{person(0, strings.Repeat("b", 1000))}
	in.Calls, in.Tools, in.SystemPrompt = []contract.Call{done(1, strings.Repeat("r", 2000))}, tools, strings.Repeat("s", 300)
	l := in.LayOut(usual)
	describe := func() string {
		p := request(l)
		burst, result := p.Turns[len(p.Turns)-2], p.Turns[len(p.Turns)-1].Calls[0].Result
		return fmt.Sprintf("%d exchanges, context %v, result %d, burst %d, %d tools, system cut %v",
			len(p.Turns)/2-1, p.Turns[0].Preface+burst.Preface != "", len(result), len(burst.Text), len(p.Tools), strings.Contains(p.System, "[…]"))
	}
	var steps []string
	for l.Shrink() {
		steps = append(steps, describe())
	}
	expect(t, "steps", steps, []string{
		"4 exchanges, context true, result 2000, burst 1000, 1 tools, system cut false",
		"2 exchanges, context true, result 2000, burst 1000, 1 tools, system cut false",
		"0 exchanges, context false, result 2000, burst 1000, 1 tools, system cut false",
		"0 exchanges, context false, result 499, burst 1000, 1 tools, system cut false",
		"0 exchanges, context false, result 499, burst 499, 1 tools, system cut false",
		"0 exchanges, context false, result 499, burst 499, 0 tools, system cut false",
		"0 exchanges, context false, result 499, burst 499, 0 tools, system cut true",
	})
	expect(t, "notes", l.Notes.String(), notice.BurstClipped.Text().Then(notice.PromptClipped.Text()).String())
	expect(t, "the input's result", len(in.Calls[0].Result), 2000)
}

func TestASilentCutIsNotedWhenTheCountIsFarTooLow(t *testing.T) {
	for _, tc := range []struct {
		burst   int
		counted int
		noted   bool
	}{{30000, 2048, true}, {30000, 8000, false}, {30000, 100, false}, {9000, 1024, false}, {9000, 4095, true}} {
		l := prompt.Input{Messages: messages{person(0, strings.Repeat("b", tc.burst))}}.LayOut(usual)
		l.NoteSilentCut(tc.counted, 4096)
		expect(t, fmt.Sprint(tc), l.Notes != nil, tc.noted)
	}
}

func TestSummaries(t *testing.T) {
	const asks = "[System] Write notes on this chat and its summary in under 192 words: names, facts, preferences, decisions, open questions. Use no tool."
	for name, tc := range map[string]struct {
		history, older messages
		through        int64
		want           string
	}{
		"there is room":               {history: talk(4, 1000)},
		"one exchange fills the room": {history: talk(1, 9000)},
		"it is nearly full":           {history: talk(4, 2100), through: 3, want: "q1, q2, q3, q4, " + asks},
		"older exchanges come first":  {history: talk(4, 2100)[4:], older: talk(2, 10), through: 2, want: "q1, q2, " + asks},
	} {
		in := after(tc.history...)
		in.Tools = tools
		l, through := in.LayOutSummary(usual, tc.older)
		expect(t, name+": through", through, tc.through)
		if through != 0 {
			expect(t, name, asked(l), tc.want)
			expect(t, name+": system", request(l).System, request(in.LayOut(usual)).System)
			expect(t, name+": tools", request(l).Tools, tools)
		}
	}
	expect(t, "the longest summary", prompt.Capacity{Bytes: 1 << 20}.SummaryBytes(), 3000)
}

func TestWhenAMarkIsOffered(t *testing.T) {
	quoting := messages{person(1, "What does [replace] do?"), model(1, "a")}
	for name, tc := range map[string]struct {
		history messages
		burst   string
		crossed int64
		aside   bool
		want    *prompt.Mark
	}{
		"an ordinary burst":          {history: talk(1, 10)},
		"it crossed the reply":       {history: talk(1, 10), crossed: 1, want: prompt.Replace},
		"an aside":                   {aside: true, want: prompt.Silent},
		"the burst holds the mark":   {burst: "Say [SILENT]", aside: true},
		"the crossed burst holds it": {history: quoting, crossed: 1},
		"an older burst holds it":    {history: append(quoting, person(2, "q"), model(2, "a")), crossed: 2, want: prompt.Replace},
		"only the model has said it": {history: messages{person(1, "q"), model(1, "[replace]")}, crossed: 1, want: prompt.Replace},
		"the reply is clipped":       {history: talk(1, 20000), crossed: 1},
		"the reply is gone":          {crossed: 1},
		"a reminder has come since":  {history: append(talk(1, 10), reminder(2, "Tea.")), crossed: 1},
	} {
		in := prompt.Input{Memory: contract.Memory{History: tc.history}, Messages: messages{person(0, tc.burst)}, Crossed: tc.crossed}
		in.Mark = in.ChooseMark(tc.aside)
		l := in.LayOut(usual)
		expect(t, name+": the right mark", l.OfferedMark() == tc.want, true)
		lines := turns(l)
		note := strings.TrimPrefix(lines[len(lines)-1], "> "+tc.burst)
		expect(t, name+": names replace", strings.Contains(note, "[replace]"), tc.want == prompt.Replace)
		expect(t, name+": names silent", strings.Contains(note, "[silent]"), tc.want == prompt.Silent)
	}
}
