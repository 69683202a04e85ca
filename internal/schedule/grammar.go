package schedule

// A time is phrases in any order, such as "every Monday" and "at 7am". Each
// fills some slots, and no slot is filled twice.
type slots uint8

const (
	dateSlot slots = 1 << iota
	yearSlot       // the date leaves no month or year to choose
	weekdaySlot
	clockSlot
	periodSlot // a part of the day
	repeatSlot
	endSlot

	daySlots    = dateSlot | yearSlot | weekdaySlot
	momentSlots = daySlots | clockSlot | periodSlot
)

// sides says where a phrase may as well be a part of the reminder's text.
type sides uint8

const (
	beforeText sides = 1 << iota // "weekly report"
	afterText                    // "pay 12.50"
	besideText = beforeText | afterText
)

// rule is one kind of phrase. Its read may fill more slots, and reports whether the phrase makes sense.
type rule struct {
	pattern pattern
	fills   slots
	weak    sides
	read    func(w *when, groups []string) bool
}

const (
	hourWord   = `one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve`
	numberWord = hourWord + `|fifteen|twenty|thirty|forty|forty-five|fifty|sixty|ninety`

	clearDay = `(?:mon|tues?|weds?|thu|thurs?|fri|(?:mon|tues|wednes|thurs|fri|satur|sun)day)`
	anyDay   = `(?:` + clearDay + `|sat|sun)`
	dayJoint = `(?: | and | & | ?[,/+] ?)`
	dayList  = anyDay + `(?:` + dayJoint + anyDay + `)*`
	plural   = `(?:mon|tues|wednes|thurs|fri|satur|sun)days`
	tomorrow = `(?:(?:to|2)mm?o?rr?o?w?|tomoz|tmrw?|tmw)`

	monthName = `(jan(?:uary)?|feb(?:r?uary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)`
	dayNumber = `(0?[1-9]|[12]\d|3[01])`
	ordinal   = `(?:st|nd|rd|th)`
	year      = `((?:19|20|21)\d\d)`

	atWord   = `(?:at |@ ?|(?:at )?around |at about )`
	hour     = `([01]?\d|2[0-3]|` + hourWord + `)`
	minute   = `([0-5]\d)`
	meridiem = `([ap])\.?m`
	period   = `(morning|afternoon|evening|night)`
	every    = `(?:every|each) `
	on       = `(?:on )?`

	unitName    = `(?:minute|hour|day|week|fortnight|month|year)` // "every second" mostly means every other
	everyOther  = every + `(?:other|second|2nd) `
	weekOfMonth = `(first|second|third|fourth|last|1st|2nd|3rd|4th) (` + anyDay + `)`
)

var rules = []rule{
	{words(`(?:in (?:about |around )?|after |\+)` + amounts + `(?: from now|['’]? time)?`), 0, 0, (*when).readWait},
	{words(amounts + ` (?:from now|later)`), 0, 0, (*when).readWait},
	{words(amounts), 0, besideText, (*when).readWait},
	{words(isoAmounts), 0, besideText, (*when).readWait},

	{words(`today`), daySlots, 0, daysAhead(0)},
	{words(tomorrow), daySlots, 0, daysAhead(1)},
	{words(`(?:the )?day after ` + tomorrow), daySlots, 0, daysAhead(2)},
	{words(`(?:later )?(?:this ` + period + `|to(night|nite))`), daySlots | periodSlot, 0, (*when).readTodaysPeriod},

	{words(on + `(\d{4})[-/](\d\d?)[-/](\d\d?)`), dateSlot, 0, dateInOrder("ymd")},
	{words(on + `(\d\d?)\.(\d\d?)\.(\d{4})`), dateSlot, 0, dateInOrder("dmy")},
	{words(on + `(?:the )?` + dayNumber + ordinal + `?(?: of)? ?` + monthName + `(?: ` + year + `)?`), dateSlot, 0, dateInOrder("dmy")},
	{words(on + monthName + ` ?(?:the )?` + dayNumber + ordinal + `?(?: ` + year + `)?`), dateSlot, 0, dateInOrder("mdy")},
	{words(`on (?:the )?` + dayNumber + ordinal), dateSlot, 0, dateInOrder("d")},
	{words(`(?:the )?` + dayNumber + ordinal), dateSlot, besideText, dateInOrder("d")},
	{words(`on ` + dayNumber + `/` + dayNumber + `(?:/` + year + `)?`), dateSlot, 0, (*when).readSlashedDate},
	{words(dayNumber + `/` + dayNumber + `(?:/` + year + `)?`), dateSlot, besideText, (*when).readSlashedDate},
	{words(`(\d{4}-\d\d-\d\d)[t ](\d\d:\d\d)(:\d\d(?:\.\d+)?)?(z|[+-]\d\d(?::?\d\d)?)`), momentSlots, 0, (*when).readWithOffset},
	{words(on + `(\d{4})-(\d\d?)-(\d\d?)t([01]?\d|2[0-3]):` + minute + `(?::` + minute + `(?:\.\d+)?)?(?: ?` + meridiem + `)?`), dateSlot | clockSlot, 0, (*when).readISO},

	{words(`(on|this|next|(?:this |the )?coming) (` + dayList + `)`), weekdaySlot, 0, (*when).readWeekdays},
	{words(`()(` + clearDay + `|` + anyDay + dayJoint + dayList + `)`), weekdaySlot, 0, (*when).readWeekdays},
	{words(`()(sat|sun)`), weekdaySlot, besideText, (*when).readWeekdays},
	{words(`(next week) ` + on + `(` + anyDay + `)`), daySlots, 0, (*when).readWeekdays},
	{words(on + `(` + anyDay + `) (?:of )?(next week)`), daySlots, 0, func(w *when, g []string) bool { return w.readWeekdays([]string{g[1], g[0]}) }},

	{words(atWord + `?` + hour + `(?:[:.]?` + minute + `)?() ?` + meridiem), clockSlot, 0, (*when).readClock},
	{words(atWord + `?` + hour + `:` + minute + `(?::` + minute + `(?:\.\d+)?)?(?: ?` + meridiem + `|h)?(?: sharp)?`), clockSlot, 0, (*when).readClock},
	{words(atWord + hour + `(?:[.h]` + minute + `)?()()(?: sharp)?`), clockSlot, 0, (*when).readClock},
	{words(atWord + `?` + hour + `()()() o['’]?clock`), clockSlot, 0, (*when).readClock},
	{words(hour + `\.(00|1[3-9]|[2-5]\d)()()`), clockSlot, afterText, (*when).readClock}, // 15.01 may be a date
	{words(atWord + `?(?:a )?(half past|quarter past|quarter to) ` + hour + `(?: ?` + meridiem + `)?`), clockSlot, 0, (*when).readQuarters},
	{words(atWord + `?(?:12 )?(noon|midday|midnight)`), clockSlot, 0, (*when).readNoon},
	{words(`(?:in the|at) ` + period), periodSlot, 0, (*when).readPeriod},
	{words(period + `s?`), periodSlot, besideText, (*when).readPeriod},

	{words(`(?:of )?` + every + `(day|week|month|year)|every(day)`), repeatSlot, 0, everyOf("1 ")},
	{words(`(?:` + every + `|once (?:an?|per|every) )(` + unitName + `(?: and a half)?)`), repeatSlot, 0, everyOf("1 ")},
	{words(every + amounts), repeatSlot, 0, everyOf("")},
	{words(every + `half[ -](hour)`), repeatSlot, 0, everyOf("0.5 ")},
	{words(everyOther + `(` + unitName + `)`), repeatSlot, 0, everyOf("2 ")},
	{words(every + `(?:third|3rd) (` + unitName + `)`), repeatSlot, 0, everyOf("3 ")},
	{words(`(hourly|daily|weekly|fortnightly|monthly|quarterly|yearly|annually)`), repeatSlot, beforeText, (*when).readAdverb},
	{words(every + `(?:week|work)day|` + on + `(?:week|work)days`), repeatSlot, 0, func(w *when, _ []string) bool { w.repeat = Weekdays; return true }},
	{words(every + `(other )?` + period), repeatSlot | periodSlot, 0, (*when).readEveryPeriod},
	{words(on + `(?:the )?(?:first(?: day)?|(last) day|` + dayNumber + ordinal + `) of ` + every + `month|` + every + dayNumber + ordinal + ` of the month`), repeatSlot | dateSlot, 0, (*when).readMonthlyDate},
	{words(`(?:` + every + `|` + on + `(?:the )?)` + weekOfMonth + ` (?:of|in) (?:` + every + `|the )month`), repeatSlot | daySlots, 0, func(w *when, g []string) bool { w.repeat = Monthly; return w.readWeekOfMonth(g) }},
	{words(`on the ` + weekOfMonth), daySlots, besideText, (*when).readWeekOfMonth},
	{words(everyOther + `(` + dayList + `|weekend)`), repeatSlot | weekdaySlot, 0, func(w *when, g []string) bool { return w.readEveryWeekday(g) && w.readEvery("2 weeks") }},
	{words(every + `(` + dayList + `|weekend)|` + on + `(` + plural + `(?:` + dayJoint + plural + `)*)|(?:on |at )?(weekend)s`), weekdaySlot, 0, (*when).readEveryWeekday},
	{words(`(?:` + every + `|from |on )?(` + anyDay + `)(?: to | through | ?[-–] ?)(` + anyDay + `)`), weekdaySlot, 0, (*when).readWeekdayRange},
}

// phrase is some words that a rule has read.
type phrase struct {
	span
	said   string // as it was typed
	rule   *rule
	groups []string
	fills  slots
}

func (m message) newPhrase(s span, r *rule, groups []string, fills slots) phrase {
	return phrase{s, m.bare(s), r, groups, fills}
}

// alone returns what the phrase says by itself.
func (p phrase) alone() when {
	w, _ := when{}.with(p)
	return w
}

// phraseAt returns the longest phrase that begins at word i. Its span is empty if there is none.
func (m message) phraseAt(i int) phrase { return m.longestOf(rules, i) }

func (m message) longestOf(rules []rule, i int) (longest phrase) {
	for r := range rules {
		rule := &rules[r]
		// A match that makes no sense may begin with a shorter one that does, as in "20m 5 min plank".
		for found, groups := m.match(rule.pattern, i); found.to > longest.to; found, groups = m.upTo(found.to-1).match(rule.pattern, i) {
			var alone when
			if rule.read(&alone, groups) {
				longest = m.newPhrase(found, rule, groups, rule.fills|alone.filled)
			}
		}
	}
	return longest
}
