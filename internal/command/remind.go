package command

import (
	"errors"
	"slices"
	"strings"
	"time"
	"unicode"

	"lull/internal/notice"
	"lull/internal/schedule"
)

// longestTime is in words, as in "in 1 hour and 30 minutes" with a repeat before it.
const longestTime = 8

// remind takes the longest beginning that is a time, since "2027-01-05" is one and
// so is "2027-01-05 08:00". Failing that it takes the longest end.
func remind(r Request) Outcome {
	argument := withoutWord(r.Argument, "me")
	words := strings.Fields(strings.ToLower(argument))
	for n := min(len(words), longestTime); n > 0; n-- {
		if when, ok := r.readTime(words[:n]); ok {
			text := skipWords(argument, n)
			if continuesTime(words[:n], words[n:]) {
				return say(notice.ReminderUsage.Text())
			}
			return r.setReminder(when, text)
		}
	}
	for n := max(len(words)-longestTime, 1); n < len(words); n++ {
		if when, ok := r.readTime(words[n:]); ok {
			return r.setReminder(when, strings.TrimSuffix(argument, skipWords(argument, n)))
		}
	}
	return say(notice.ReminderUsage.Text())
}

func (r Request) setReminder(when timing, text string) Outcome {
	return say(r.SetReminder(r.Tx, when.first, when.repeat, withoutWord(text, "to")).Told)
}

// timing is a time as package schedule reads it.
type timing struct {
	first  string
	repeat schedule.Repeat
}

// readTime reports whether these words, in lower case, are a time and nothing else.
func (r Request) readTime(words []string) (timing, bool) {
	words, repeat := cutRepeat(plainWords(words))
	now := r.Tx.Now().In(r.Zone)
	try := func(words ...string) (timing, error) {
		when := timing{strings.Join(words, " "), repeat}
		_, _, err := schedule.Parse(when.first, repeat, now, r.Zone)
		return when, err
	}
	when, err := try(words...)
	if ahead, named := daysUntil(words, now); named {
		onDay := func(days int) []string {
			return append([]string{now.AddDate(0, 0, days).Format(time.DateOnly)}, words[1:]...)
		}
		when, err = try(onDay(ahead)...)
		if errors.Is(err, schedule.ErrPast) {
			when, err = try(onDay(ahead + daysInWeek)...)
		}
	}
	return when, !errors.Is(err, schedule.ErrUnreadable)
}

// plainWords rewrites what people say in the terms of package schedule: "on", "an hour", "at 8", "8:00 tomorrow".
func plainWords(words []string) (plain []string) {
	previous := ""
	for i, word := range words {
		word = strings.TrimRight(word, ",:")
		isLast := i == len(words)-1
		switch {
		case word == "on" && !isLast:
			continue
		case (word == "a" || word == "an") && previous == "in":
			word = "1"
		case previous == "at" && isNumber(word) && (isLast || !isHalfOfDay(words[i+1])):
			word += ":00"
		}
		plain, previous = append(plain, word), word
	}
	if last := len(plain) - 1; last > 0 && hasClock(plain[:last]) && isDay(plain[last]) {
		return append([]string{plain[last]}, plain[:last]...)
	}
	return plain
}

// cutRepeat takes "daily", "every day" or "every" before a weekday out of a time. After
// the time it counts only if that has a clock, so that "20m weekly report" comes once.
func cutRepeat(words []string) (rest []string, _ schedule.Repeat) {
	units := map[string]schedule.Repeat{
		"day": schedule.Daily, "weekday": schedule.Weekdays, "week": schedule.Weekly, "month": schedule.Monthly, "year": schedule.Yearly,
	}
	for i, word := range words {
		before, after := words[:i], words[i+1:]
		if i > 0 && !hasClock(before) {
			continue
		}
		if repeat, _ := schedule.ParseRepeat(word); repeat != schedule.Once {
			return slices.Concat(before, after), repeat
		}
		if word != "every" || len(after) == 0 {
			continue
		}
		if repeat, known := units[after[0]]; known {
			return slices.Concat(before, after[1:]), repeat
		}
		if _, known := weekday(after[0]); known {
			return slices.Concat(after[:1], before, after[1:]), schedule.Weekly
		}
	}
	return words, schedule.Once
}

// continuesTime reports whether a text begins with what was meant as the time of day, such
// as "25:00" or "at eight". The reminder would otherwise come at an hour that nobody chose.
func continuesTime(when, text []string) bool {
	if len(text) == 0 || !slices.ContainsFunc(when, isDay) || hasClock(plainWords(when)) {
		return false
	}
	vague := []string{"at", "noon", "morning", "afternoon", "evening", "night"}
	startsWithDigit := strings.IndexFunc(text[0], unicode.IsDigit) == 0
	return slices.Contains(vague, text[0]) || startsWithDigit && strings.ContainsAny(text[0], ":.h")
}

const daysInWeek = 7

// daysUntil counts to the weekday that the words begin with, if they do.
func daysUntil(words []string, now time.Time) (days int, named bool) {
	if len(words) == 0 {
		return 0, false
	}
	day, named := weekday(words[0])
	return int(day-now.Weekday()+daysInWeek) % daysInWeek, named
}

func weekday(word string) (_ time.Weekday, known bool) {
	for day := range time.Weekday(daysInWeek) {
		if strings.EqualFold(word, day.String()) {
			return day, true
		}
	}
	return 0, false
}

func isDay(word string) bool {
	_, isWeekday := weekday(word)
	_, notADate := time.Parse("2006-1-2", word)
	return isWeekday || notADate == nil || word == "today" || word == "tomorrow"
}

func hasClock(words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(word, ":") || isHalfOfDay(word) })
}

func isHalfOfDay(word string) bool {
	return strings.HasSuffix(word, "am") || strings.HasSuffix(word, "pm")
}

func isNumber(word string) bool { return word != "" && strings.TrimFunc(word, unicode.IsDigit) == "" }

// withoutWord drops a word from the beginning of a text, if it stands there and more follows.
func withoutWord(text, word string) string {
	if words := strings.Fields(text); len(words) > 1 && strings.EqualFold(words[0], word) {
		return skipWords(text, 1)
	}
	return text
}

// skipWords keeps the line breaks of the rest.
func skipWords(text string, n int) string {
	for range n {
		text = strings.TrimLeftFunc(text, func(r rune) bool { return !unicode.IsSpace(r) })
		text = strings.TrimSpace(text)
	}
	return text
}
