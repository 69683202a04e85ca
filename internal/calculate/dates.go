package calculate

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"strings"
	"time"

	"github.com/ncruces/go-strftime"
	"go.starlark.net/starlark"
	"go.starlark.net/syntax"
)

// moment is a date or a datetime. It is what a clock shows, so its zone is always UTC.
type moment struct {
	opaque
	kind string
	at   time.Time
}

func newMoment(kind string, at time.Time) (starlark.Value, error) {
	if at.Year() < 1 || at.Year() > 9999 {
		return nil, errors.New("the year is not between 1 and 9999")
	}
	_, offset := at.Zone()
	at = at.UTC().Add(time.Duration(offset) * time.Second).Truncate(time.Second)
	if kind == "date" {
		at = at.Truncate(24 * time.Hour)
	}
	return moment{kind: kind, at: at}, nil
}

// dateTypes returns Python's classes. datetime is its module too, so it works however it is imported.
func (r *run) dateTypes() starlark.StringDict {
	types := starlark.StringDict{"timedelta": builtin("timedelta", newSpan)}
	for _, kind := range []string{"date", "datetime"} {
		now := builtin("now", func(c call) (starlark.Value, error) {
			if c.unpack() != nil {
				return nil, errors.New("zones are not supported; now() is the chat's time, so add a timedelta")
			}
			return newMoment(kind, r.Now)
		})
		class := &namespace{name: kind, construct: moment{kind: kind}.replace, members: starlark.StringDict{
			"now": now, "today": now,
			"strptime":      builtin("strptime", moment{kind: kind}.parse),
			"fromisoformat": builtin("fromisoformat", moment{kind: kind}.parseISO),
		}}
		types[kind] = class
	}
	maps.Copy(types["datetime"].(*namespace).members, types)
	return types
}

func (m moment) parse(c call) (starlark.Value, error) {
	var text, format string
	if err := c.unpack("text", &text, "format", &format); err != nil {
		return nil, err
	}
	// Python takes a day, a month or an hour without its leading zero.
	lenient := strings.NewReplacer("%d", "%-d", "%m", "%-m", "%I", "%-I").Replace(format)
	for _, format := range []string{format, lenient} {
		if at, err := strftime.Parse(format, strings.TrimSpace(text)); err == nil {
			if at.Year() == 0 {
				at = at.AddDate(1900, 0, 0)
			}
			return m.parsed(at, strings.Contains(format, "%z"))
		}
	}
	return nil, fmt.Errorf("strptime: %q is no date of the form %q", shorten(text, 60), format)
}

func (m moment) parsed(at time.Time, zoned bool) (starlark.Value, error) {
	if zoned {
		return nil, errors.New("zones are not supported; cut the offset off, and add a timedelta")
	}
	return newMoment(m.kind, at)
}

func (m moment) parseISO(c call) (starlark.Value, error) {
	var text string
	if err := c.unpack("text", &text); err != nil {
		return nil, err
	}
	for _, layout := range []string{time.DateOnly, "2006-01-02T15:04", "2006-01-02T15:04:05", time.RFC3339} {
		if at, err := time.Parse(layout, strings.Replace(text, " ", "T", 1)); err == nil {
			return m.parsed(at, layout == time.RFC3339)
		}
	}
	return nil, fmt.Errorf("fromisoformat: %q is not like 2026-01-31; use strptime", shorten(text, 60))
}

// replace also constructs a moment, from one that is zero.
func (m moment) replace(c call) (starlark.Value, error) {
	year, month, day := m.at.Year(), int(m.at.Month()), m.at.Day()
	hour, minute, second := m.at.Clock()
	if c.name != "replace" {
		year, month, day = 0, 0, 0
	}
	err := c.unpack("year?", &year, "month?", &month, "day?", &day, "hour?", &hour, "minute?", &minute, "second?", &second, "microsecond?", new(int))
	if err != nil {
		return nil, err
	}
	text := fmt.Sprintf("%04d-%02d-%02d %02d:%02d:%02d", year, month, day, hour, minute, second)
	at, err := time.Parse(time.DateTime, text)
	if err != nil {
		return nil, fmt.Errorf("there is no %s", strings.TrimSuffix(text, " 00:00:00"))
	}
	return newMoment(m.kind, at)
}

func (m moment) format(format string) string { return strftime.Format(format, m.at) }

func (m moment) Type() string          { return m.kind }
func (m moment) Hash() (uint32, error) { return uint32(m.at.Unix()), nil }

func (m moment) String() string {
	if m.kind == "date" {
		return m.at.Format(time.DateOnly)
	}
	return m.at.Format(time.DateTime)
}

func (m moment) Cmp(other starlark.Value, _ int) (int, error) {
	that, ok := other.(moment)
	if !ok {
		return 0, errors.New("a date can only be compared with a date")
	}
	return m.at.Compare(that.at), nil
}

func (m moment) AttrNames() []string {
	return strings.Fields("year month day hour minute second weekday isoweekday isocalendar isoformat date strftime replace")
}

func (m moment) Attr(name string) (starlark.Value, error) {
	fields := map[string]int{
		"year": m.at.Year(), "month": int(m.at.Month()), "day": m.at.Day(),
		"hour": m.at.Hour(), "minute": m.at.Minute(), "second": m.at.Second(),
	}
	if field, ok := fields[name]; ok {
		return starlark.MakeInt(field), nil
	}
	weekday := cmp.Or(int(m.at.Weekday()), 7)
	switch name {
	case "weekday":
		return constant(name, starlark.MakeInt(weekday-1)), nil
	case "isoweekday":
		return constant(name, starlark.MakeInt(weekday)), nil
	case "isocalendar":
		year, week := m.at.ISOWeek()
		return constant(name, starlark.Tuple{starlark.MakeInt(year), starlark.MakeInt(week), starlark.MakeInt(weekday)}), nil
	case "isoformat":
		return constant(name, starlark.String(strings.Replace(m.String(), " ", "T", 1))), nil
	case "date":
		date, err := newMoment(name, m.at)
		return constant(name, date), err
	case "strftime":
		return unary(name, func(format starlark.Value) starlark.Value { return starlark.String(m.format(show(format))) }), nil
	case "replace":
		return builtin(name, m.replace), nil
	}
	return nil, starlark.NoSuchAttrError(fmt.Sprintf("a %s has no %s, only %s", m.kind, name, strings.Join(m.AttrNames(), ", ")))
}

// constant is a method without arguments.
func constant(name string, value starlark.Value) starlark.Value {
	return builtin(name, func(c call) (starlark.Value, error) { return value, c.unpack() })
}

func (m moment) Binary(op syntax.Token, other starlark.Value, side starlark.Side) (starlark.Value, error) {
	switch other := other.(type) {
	case moment:
		if op == syntax.MINUS && side == starlark.Left {
			return span{seconds: float64(m.at.Unix() - other.at.Unix())}, nil
		}
	case span:
		seconds := int64(other.seconds)
		if m.kind == "date" {
			seconds = int64(other.days()) * secondsPerDay
		}
		if op == syntax.MINUS && side == starlark.Left {
			return newMoment(m.kind, time.Unix(m.at.Unix()-seconds, 0).UTC())
		}
		if op == syntax.PLUS {
			return newMoment(m.kind, time.Unix(m.at.Unix()+seconds, 0).UTC())
		}
	}
	return nil, nil
}
