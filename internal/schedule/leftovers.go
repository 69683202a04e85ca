package schedule

import (
	"slices"
	"strings"
	"unicode"
)

// These patterns find words that speak of a time and that the grammar does not read.
const (
	count    = `(?:\d+|` + numberWord + `)`
	longUnit = `(?:d|days?|nights?|w|weeks?|months?|years?)`
	nth      = `(?:first|second|third|fourth|fifth|last|\d` + ordinal + `)`
	dayGroup = `(?:` + plural + `|weekends|weekdays)`
	meal     = `(?:breakfast|lunch|dinner|supper|work|school|bed)`
	timeWord = `(?:\d\S*|` + numberWord + `|half|quarter|` + anyDay + `s?|` + monthName + `|` + unit + `|` + period + `|weekends?|today|tonight|` + tomorrow + `|noon|midnight)`
	joint    = `(?:and|or|&|at|in|on|of|for|from|by|to|between|through|past|before|after|this|next|last|about|around|then|also|again|but|not|only|[-–—])`

	zoneName = `(?:(?:utc|gmt)(?:[+-]\S+)?|[+-]\d\d?:?\d\d|[ecmp][sd]?t|[cew]es?t|bst|ist|msk|jst|kst|sgt|hkt|a[ecw][sd]t|nz[sd]t|brt|wib|eastern|pacific|` +
		`(?:africa|america|asia|atlantic|australia|europe|pacific)/\S+)`
)

var (
	// oddRepeat matches what speaks of a repeat wherever it stands.
	oddRepeat = anyOf(
		every+`(?:(?:other|`+nth+`|few|several|half|an?|couple|of|to|or|and|\d\S*|`+numberWord+`)[ -]?)+(?:`+unit+`|`+anyDay+`|`+period+`|weekend|weekday)`,
		every+`\S+ (?:`+unitName+`s|`+dayGroup+`)`,
		every+`(?:hour|minute|fortnight|quarter|so often|now and \S+|once in a while|`+anyDay+` the \d+`+ordinal+`)`,
		`(?:once|twice|thrice|\S+ times|`+count+` ?(?:times|x)) ?(?:(?:an? |per |/ ?|`+every+`)`+unit+`|hourly|daily|weekly|monthly|yearly)`,
		`alternate (?:days|weeks|`+dayGroup+`)|except (?:on )?`+dayGroup,
		nth+` (?:(?:week|work|working |business )?day|weekend|`+anyDay+`) (?:of|in) (?:`+every+`|the )month`,
		`(?:until|till?) (?:i (?:say|tell you|cancel|stop)(?: so| stop)?|further notice|cancell?ed)`,
	)
	// limit matches what narrows a repeat down.
	limit = anyOf(
		`(?:through|thru|starting|beginning|ending|ends|from|but|but not|not|only|skip|skipping|up to|stop|stopping)(?: (?:on|at|in|after|from|the|next|this|end of))* `+
			`(?:`+timeWord+`|now|weekdays|christmas|holidays)`,
		`(?:until|'?till?|except|excluding|unless|apart from|other than|as long as|during)(?: (?:on|for|the|next|this|end of))* \S+`,
		`for (?:the next |the rest of the |about )?(?:an? |`+count+` ?)?`+longUnit+`|for (?:\S+ ){1,3}(?:days|weeks|months|doses)|for a while`,
		count+` (?:more )?times|twice|x\d+`,
		`(?:no|without) `+dayGroup+`|this (?:week|month)|in `+monthName,
	)
	// window matches a part of the day, to which an interval of hours cannot be kept.
	window = words(`daytime|overnight|while(?: \S+){0,2} awake|\d\S*[-–]\d+[ap]m`)
	// stretch matches a span of days, which implies a repeat unless the text is about a booking.
	stretch = words(`for (?:the next )?(?:an? |` + count + ` ?)(?:days|weeks?)|all week|on \S+ days`)
	booking = words(`book|rent|hire|reserve|borrow|pack|buy|order|shop|plan|ask|tell|away`)
	// intervalWord counts only as a text's first or last word, because elsewhere it is an adjective.
	intervalWord = words(`hourly|nightly|fortnightly|bi-?(?:week|month)ly|quarterly|(?:semi|bi)-?annually`)

	// goesOn matches first words of a text that continue the time before it.
	// leadsIn matches a last word of a text that belongs to the time after it.
	goesOn  = words(`(?:` + joint + ` )+(?:the |an? )?` + timeWord + `|(?:until|till?|every|each|except) \S+|ago|earlier|ish|or so|[ap]\.?m|weeks?|` + zoneName)
	leadsIn = words(`and|or|&|at|to|from|between|through|past|half|quarter|before|after|until|till?|every|each|other|except|not|starting|next|last|first|second|third`)
	// secondClock is one more time of day: "8:00 pills and at 20:00".
	secondClock = words(`(?:and|or|&)(?: again| also)? (?:at \d\S*|\d+(?::\d\d| ?[ap]m))`)

	// lastHour and leadTime count where a text ends: "tomorrow dentist 14", "3pm dentist, an hour before".
	lastHour = words(`(?:half ` + hour + `|(?:1?\d|2[0-3])(?:(?: to | ?[-–] ?)` + hour + `)?|(?:0?[6-9]|1\d)[0-5][05]|p\.?m)(?: (?:with|please) ?.*| [^\pL\d]+)?`)
	numbered = words(`chapter|page|lesson|unit|exercise|part|episode|season|level|step|number|no|size|room|flat|bus|line|platform|gate|channel|year|class|grade|to|x|turns`)
	leadTime = words(amounts + ` (?:before|beforehand|earlier|ahead|in advance)`)

	bareNumber   = words(`\d\S*|` + numberWord)
	vagueClock   = words(`at \S+|early|late|first thing`)
	vagueDay     = words(`on \S+|\d\d?[./-]\d\d?`)
	onTheWay     = words(`on (?:\S+ )?way`)
	relative     = words(`(?:before|after)(?: the)? \S+`)
	wholeHours   = words(`.*(?:\d ?h|hrs?|hours?)|` + atWord + hour)
	foreignZone  = words(zoneName)
	timeOfAPlace = words(`(?:\S+ ){1,2}time`)
	region       = words(`uk|us|central|mountain|india|indian|german|european|china|beijing|server`)
	morningWord  = words(`morning|breakfast|wake|alarm`)
	eveningWord  = words(`afternoon|evening|night|dinner|supper|bed|bedtime|` + foreignEvenings)
)

// hints match words anywhere in a text that may be a part of the time. Each counts only if its slot is still open.
var hints = []struct {
	pattern pattern
	slot    slots
}{
	{words(`at \d\S*|\d\d?[:.h]\d\d|\d\d?[hp]|\d+ ?ish|between \d\S*|(?:at|after|before) ` + meal + `|(?:lunch|dinner|bed|tea)time|at (?:dawn|dusk|sunrise|sunset)|` +
		`(?:late|early) ` + period + `|end of (?:the )?day|eod|half past|` + foreignClocks + `|` + foreignEvenings), clockSlot},
	{words(`\d\d?\.(?:0[1-9]|1[0-2])|\d+[./-]\d+[./-]\d+|\d\d/\d\d?|\d/\d\d|[4-9]/\d|\d/[15-9]|on \d\d?|` +
		`(?:the \d+` + ordinal + `|sat|sun) (?:with|at|to|and|in)|(?:this|next|on the|at the) weekend|in a (?:few|couple)(?: of)? \S+|yesterday|` +
		`on (?:christmas|easter|new year\S*|\S+ birthday)|(?:mo|tu|we|th|fr|fi|sa|su)\w{1,5}day|end of (?:the )?(?:week|month|year)|` + foreignDays), dateSlot | weekdaySlot},
	{words(`(?:in|of) ` + monthName + `|in ` + year + `|next (?:week|month|year)`), yearSlot},
	{words(foreignRepeats), repeatSlot},
}

// open returns the slots that more words could fill without contradicting the time.
func (w when) open() slots {
	open := ^w.filled
	if w.date.day != 0 {
		open &^= weekdaySlot
	}
	if w.onDays != nil || w.repeat == Daily || w.repeat == Weekdays {
		open &^= dateSlot | yearSlot
	}
	if w.has(clockSlot) && !w.twelveHour {
		open &^= periodSlot
	}
	return open
}

// checkRepeats refuses words for a repeat that begin within a span, unless the time has read them whole.
func (m message) checkRepeats(w when, within span) error {
	for i := within.from; i < within.to; i++ {
		found, _ := m.match(oddRepeat, i)
		isRead := slices.ContainsFunc(w.phrases, func(p phrase) bool { return p.from <= i && found.to <= p.to })
		switch {
		case found.isEmpty(), isRead:
		case m.phraseAt(i).to >= found.to:
			return m.refuse(ErrUnreadable, found) // it is known, but does not fit here
		default:
			return m.refuse(ErrUnsupported, found)
		}
	}
	return nil
}

// checkText refuses a text that may hold a part of the time.
func (m message) checkText(w when, text span) error {
	if text.isEmpty() {
		return nil
	}
	if found := m.find(limit, text); !found.isEmpty() && (w.repeats() || found.from == text.from) {
		return m.refuse(ErrUnsupported, found)
	}
	if found := m.find(window, text); !found.isEmpty() && w.repeat.Parts().isExact() {
		return m.refuse(ErrUnsupported, found)
	}
	if found := m.find(stretch, text); !found.isEmpty() && !w.isExactWait() && m.find(booking, span{text.from, found.from}).isEmpty() {
		return m.refuse(ErrUnsupported, found)
	}
	for _, i := range []int{text.from, text.to - 1} {
		if m.has(intervalWord, i) && !m.has(subject, i-1) && !w.isExactWait() {
			return m.refuse(ErrUnsupported, span{i, i + 1})
		}
	}
	if err := m.refuseFirst(w, text, m.leftAtStart, m.leftAtEnd, m.leftInside, m.leftZone, m.leftLast); err != nil {
		return err
	}
	return m.checkHalfOfDay(w, text)
}

// refuseFirst names the first words that one of the searches finds.
func (m message) refuseFirst(w when, text span, searches ...func(when, span) span) error {
	for _, find := range searches {
		if found := find(w, text); !found.isEmpty() {
			return m.refuse(ErrUnreadable, found)
		}
	}
	return nil
}

// leftAtStart finds what carries the time on into the text: "8:00 and 20:00", "at 5 30".
func (m message) leftAtStart(w when, text span) span {
	p := m.phraseAt(text.from)
	isPeriod := p.fills == periodSlot // "morning pills"
	before := slices.IndexFunc(w.phrases, func(p phrase) bool { return p.to == text.from })
	if before < 0 {
		if p.isWait() || w.mayTake(p) && !isPeriod {
			return p.span // "20m walk tomorrow", "weekly report tomorrow"
		}
		return span{}
	}
	if found, _ := m.match(goesOn, text.from); !found.isEmpty() {
		return found
	}
	if !p.isEmpty() && (p.rule.weak == 0 || w.mayTake(p) && !w.isExactWait() && !isPeriod) {
		return p.span
	}
	hour, _ := m.upTo(text.from).match(wholeHours, w.phrases[before].from)
	for _, unfinished := range []struct {
		pattern pattern
		counts  bool
	}{
		{bareNumber, !w.has(clockSlot) || hour.to == text.from && !m.words[text.from-1].pause},
		{vagueClock, !w.has(clockSlot)},
		{relative, !w.has(clockSlot) || w.wait != nil},
		{vagueDay, !w.has(daySlots) && !m.has(onTheWay, text.from)},
	} {
		if found, _ := m.match(unfinished.pattern, text.from); unfinished.counts && !found.isEmpty() {
			return found
		}
	}
	return span{}
}

func (p phrase) isWait() bool { return p.alone().wait != nil }

// leftAtEnd finds what leads into a time at the end, or may be one: "before 5pm", "tomorrow dentist 8.30".
func (m message) leftAtEnd(w when, text span) span {
	last := text.to - 1
	timeFollows := text.to < len(m.words)
	if timeFollows {
		// "twenty five minutes", "7 tonight"
		takesNumber := m.has(bareNumber, text.to) && w.wait != nil || w.has(periodSlot) && !w.has(clockSlot)
		if m.has(leadsIn, last) || takesNumber && m.has(bareNumber, last) {
			return span{last, len(m.words)}
		}
	}
	const longestPhrase = 4 // words
	for i := max(text.from, text.to-longestPhrase); i < text.to; i++ {
		p := m.upTo(text.to).phraseAt(i)
		if p.to != text.to {
			continue
		}
		if m.has(subject, i-1) {
			break
		}
		if w.mayTake(p) || p.rule.weak == 0 && timeFollows {
			return p.span
		}
	}
	return span{}
}

// leftLast finds a last number that may be the missing hour, and a wish to be reminded earlier.
func (m message) leftLast(w when, text span) span {
	for i := text.from; i < text.to; i++ {
		found, _ := m.upTo(text.to).match(leadTime, i)
		if found.isEmpty() && !w.has(clockSlot) && !m.has(subject, i-1) && !m.has(numbered, i-1) {
			found, _ = m.upTo(text.to).match(lastHour, i)
		}
		if found.to == text.to && !w.isExactWait() {
			return found
		}
	}
	return span{}
}

// leftInside finds words anywhere that would fill an open slot: "tomorrow meet at 3pm in town".
func (m message) leftInside(w when, text span) span {
	if found := m.find(secondClock, text); !found.isEmpty() && !w.has(dateSlot) {
		return found
	}
	for i := text.from; i < text.to; i++ {
		if bound := m.boundAt(w, i); bound.fills == endSlot {
			return bound.span
		}
		p := m.phraseAt(i)
		if m.has(subject, i-1) && w.phrases != nil {
			i = max(i, p.to-1)
			continue
		}
		if (w.mayTake(p) || w.repeats() && p.alone().repeats()) && p.rule.weak == 0 {
			return p.span
		}
		for _, hint := range hints {
			if found, _ := m.match(hint.pattern, i); !found.isEmpty() && w.open()&hint.slot == hint.slot {
				return found
			}
		}
	}
	return span{}
}

// mayTake reports whether a phrase says something that the time leaves open.
func (w when) mayTake(p phrase) bool {
	says := p.fills &^ yearSlot
	if says&dateSlot != 0 {
		says &^= weekdaySlot
	}
	if p.isWait() {
		says = dateSlot
	}
	return w.open()&says != 0
}

// leftZone finds a zone after a clock: "9am EST", "9am in London", "9am London time". Times are in the person's own zone.
func (m message) leftZone(w when, text span) span {
	for _, p := range w.phrases {
		if p.fills&clockSlot == 0 || w.isExactWait() {
			continue
		}
		if found, _ := m.match(foreignZone, p.to); !found.isEmpty() {
			return found
		}
		for end := p.to + 2; end <= min(p.to+3, text.to) && m.words[p.to].plain == "in"; end++ {
			if _, isCity := City(m.bare(span{p.to + 1, end})); isCity {
				return span{p.to, end}
			}
		}
		found, _ := m.match(timeOfAPlace, p.to)
		isAllText := found == text // "8pm Bath time"
		if !found.isEmpty() && !isAllText && m.namesPlace(span{found.from, found.to - 1}) {
			return found
		}
	}
	return span{}
}

func (m message) namesPlace(s span) bool {
	name := strings.Trim(m.asTyped(s), "()")
	_, isCity := City(name)
	return isCity || m.has(region, s.from) || strings.IndexFunc(name, unicode.IsUpper) == 0
}

// checkHalfOfDay refuses "tomorrow at 7 dinner", which would otherwise come in the morning.
func (m message) checkHalfOfDay(w when, text span) error {
	against := morningWord
	if w.clock >= daytimeStart {
		against = eveningWord
	}
	if !w.twelveHour || w.has(periodSlot) || m.find(against, text).isEmpty() {
		return nil
	}
	r := reading{when: w}
	return r.eitherHalf()
}
