package prompt

import (
	"regexp"
	"strings"
	"sync"
	"time"

	"lull/internal/notice"
)

// Stamp words the time of a message for the model.
func Stamp(now time.Time) string {
	return "[" + now.Format("Monday 2006-01-02 15:04 ") + notice.Zone(now) + "]"
}

var leadingStamp = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\[([A-Z][a-z]+day \d{4}-\d\d-\d\d \d\d:\d\d [\w/+-]+\]\s+|\d\d:\d\d\]\n)`)
})

var furtherTime = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\n\[\d\d:\d\d\]`) })

// WithoutStamp drops a stamp that stands before an answer. Small models copy it from the messages, whatever they are told.
func WithoutStamp(answer string) string {
	if answer == "" || answer[0] != '[' {
		return answer
	}
	if furtherTime().MatchString(answer) { // it is a list of times, such as chapters
		return answer
	}
	return leadingStamp().ReplaceAllString(answer, "")
}

// stamper shortens the stamps of one prompt, since a whole one is two dozen tokens, which a Pi takes a second to read.
type stamper struct{ last string }

// shorten leaves only the time of a stamp's line if its day, hour and zone are those of the one before.
func (s *stamper) shorten(line string) string {
	const hourBytes, minuteBytes = len("15"), len(":04")
	colon := strings.IndexByte(line, ':')
	if colon < hourBytes || len(line) < colon+minuteBytes {
		return line
	}
	withoutMinutes := line[:colon] + line[colon+minuteBytes:]
	if withoutMinutes != s.last {
		s.last = withoutMinutes
		return line
	}
	return "[" + line[colon-hourBytes:colon+minuteBytes] + "]\n"
}
