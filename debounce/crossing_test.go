package debounce

import (
	"strings"
	"testing"
	"time"
)

func TestCrosses(t *testing.T) {
	const ms, s = time.Millisecond, time.Second
	const twelve, sentence = "without meat", "and it has to be ready in twenty minutes, since I am late"
	long, address := strings.Repeat("word ", 800), "https://example.org/"+strings.Repeat("long/", 20)
	for name, tc := range map[string]struct {
		line Line
		want bool
	}{
		"it came before the reply":         {Line{After: -5 * s, Text: "ok"}, true},
		"a picture, just inside 2 s":       {Line{After: 2*s - ms}, true},
		"a picture, at 2 s":                {Line{After: 2 * s}, false},
		"12 characters, just inside 4 s":   {Line{After: 4*s - ms, Text: twelve}, true},
		"12 characters, at 4 s":            {Line{After: 4 * s, Text: twelve}, false},
		"part of a second counts":          {Line{After: 2400 * ms, Text: "a b"}, true},
		"a long text, just inside 15 s":    {Line{After: 15*s - ms, Text: long}, true},
		"a long text may have been pasted": {Line{After: 15*s + ms, Text: long}, false},
		"a reaction, however quick":        {Line{After: ms, Text: sentence, Reacts: true}, false},

		"typing since before the reply":       {Line{After: 9 * s, Text: twelve, Typing: Typing{Since: 10 * s}}, true},
		"typing since the very moment":        {Line{After: 9 * s, Text: twelve, Typing: Typing{Since: 9 * s}}, true},
		"typing is no guess, so has no bound": {Line{After: 40 * s, Text: twelve, Typing: Typing{Since: 41 * s}}, true},
		"typing that began after the reply":   {Line{After: 3 * s, Text: sentence, Typing: Typing{Since: s}}, false},
		"also if that has lapsed":             {Line{After: 14 * s, Text: long, Typing: Typing{Since: 12 * s, Lapsed: true}}, false},
		"earlier typing that has lapsed":      {Line{After: 9 * s, Text: twelve, Typing: Typing{Since: 20 * s, Lapsed: true}}, false},
		"a reaction, whatever the typing":     {Line{After: s, Text: twelve, Typing: Typing{Since: 10 * s}, Reacts: true}, false},

		"one word":                       {Line{After: ms, Text: "thanks"}, false},
		"one word, whatever the typing":  {Line{After: s, Text: "thanks", Typing: Typing{Since: 10 * s}}, false},
		"one word with its trimmings":    {Line{After: ms, Text: "merci ! 🙏"}, false},
		"emoji alone":                    {Line{After: ms, Text: "👍 👍"}, false},
		"three characters of Chinese":    {Line{After: ms, Text: "谢谢你！"}, false},
		"three letters of Thai":          {Line{After: ms, Text: "ใช่ค่"}, false},
		"four characters of Chinese":     {Line{After: ms, Text: "不要放肉"}, true},
		"three words after a question":   {Line{After: ms, Text: "it is Lima", Reply: "Capital of Peru?"}, false},
		"a question in Markdown":         {Line{After: ms, Text: "it is Lima", Reply: "**Capital of Peru?** 🇵🇪\n"}, false},
		"a question in Chinese":          {Line{After: ms, Text: "我想是利马", Reply: "秘鲁的首都是哪里？"}, false},
		"a question in Arabic":           {Line{After: ms, Text: "هي ليما", Reply: "ما عاصمة بيرو؟"}, false},
		"four words after a question":    {Line{After: ms, Text: "and make it hard", Reply: "Capital of Peru?"}, true},
		"a question that is not its end": {Line{After: ms, Text: twelve, Reply: "Pasta? Try carbonara."}, true},

		"an address is not typed":      {Line{After: 4 * s, Text: "see " + address}, false},
		"nor one without its scheme":   {Line{After: 4 * s, Text: "see " + strings.TrimPrefix(address, "https://")}, false},
		"nor a mail address":           {Line{After: 4 * s, Text: "to ann.example@mail.example.org"}, false},
		"the words beside it are":      {Line{After: 4 * s, Text: sentence + " " + address}, true},
		"a slash alone is no address":  {Line{After: 4 * s, Text: "a soup/salad/both."}, true},
		"several lines are not typed":  {Line{After: 2 * s, Text: "Traceback (most recent call last):\n  File \"a.py\", line 1"}, false},
		"nor is a forward":             {Line{After: 2 * s, Text: sentence, Untyped: len(sentence)}, false},
		"nothing is discounted twice":  {Line{After: s, Text: "see " + address, Untyped: len(address)}, true},
		"a break at the end is no cue": {Line{After: 3 * s, Text: twelve + "\n"}, true},
	} {
		if got := Crosses(tc.line); got != tc.want {
			t.Errorf("%s: Crosses(%+v) is %v", name, tc.line, got)
		}
	}
}
