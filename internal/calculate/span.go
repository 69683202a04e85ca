package calculate

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"
)

const secondsPerDay = 24 * 60 * 60

// span is a timedelta. A time.Duration would hold only 292 years.
type span struct {
	opaque
	seconds float64
}

func spanOf(seconds float64) (starlark.Value, error) {
	const maxDays = 999_999_999 // as in Python
	if math.IsNaN(seconds) || math.Abs(seconds) > maxDays*secondsPerDay {
		return nil, errors.New("the timedelta is too long")
	}
	return span{seconds: math.Round(seconds*1e6) / 1e6}, nil
}

func newSpan(c call) (starlark.Value, error) {
	if slices.ContainsFunc(c.keywords, func(k starlark.Tuple) bool { return show(k[0]) == "months" || show(k[0]) == "years" }) {
		return nil, errors.New("a timedelta has no months or years; use replace(year=, month=) on the date")
	}
	units := []float64{secondsPerDay, 1, 1e-6, 1e-3, 60, 60 * 60, 7 * secondsPerDay}
	amounts := slices.Repeat([]starlark.Value{starlark.Float(0)}, len(units))
	var parameters []any
	for i, name := range strings.Fields("days? seconds? microseconds? milliseconds? minutes? hours? weeks?") {
		parameters = append(parameters, name, &amounts[i])
	}
	if err := c.unpack(parameters...); err != nil {
		return nil, err
	}
	seconds := 0.0
	for i, amount := range amounts {
		x, ok := starlark.AsFloat(amount)
		if !ok {
			return nil, fmt.Errorf("timedelta: got %s, want a number", amount.Type())
		}
		seconds += x * units[i]
	}
	return spanOf(seconds)
}

func (s span) days() float64 { return math.Floor(s.seconds / secondsPerDay) }

// rest is the seconds beyond the whole days.
func (s span) rest() int { return int(s.seconds - s.days()*secondsPerDay) }

func (s span) Type() string          { return "timedelta" }
func (s span) Truth() starlark.Bool  { return s.seconds != 0 }
func (s span) Hash() (uint32, error) { return starlark.Float(s.seconds).Hash() }
func (s span) AttrNames() []string   { return []string{"days", "seconds", "total_seconds"} }

func (s span) String() string {
	clock := fmt.Sprintf("%d:%02d:%02d", s.rest()/3600, s.rest()/60%60, s.rest()%60)
	if _, fraction := math.Modf(s.seconds - s.days()*secondsPerDay); fraction != 0 {
		clock += fmt.Sprintf("%.6f", fraction)[1:]
	}
	switch math.Abs(s.days()) {
	case 0:
		return clock
	case 1:
		return fmt.Sprintf("%.0f day, %s", s.days(), clock)
	}
	return fmt.Sprintf("%.0f days, %s", s.days(), clock)
}

func (s span) Cmp(other starlark.Value, _ int) (int, error) {
	return cmp.Compare(s.seconds, other.(span).seconds), nil
}

func (s span) Attr(name string) (starlark.Value, error) {
	return starlark.StringDict{
		"days":          starlark.MakeInt64(int64(s.days())),
		"seconds":       starlark.MakeInt(s.rest()),
		"total_seconds": constant(name, starlark.Float(s.seconds)),
	}[name], nil
}

func (s span) Unary(op syntax.Token) (starlark.Value, error) {
	if op == syntax.MINUS {
		return spanOf(-s.seconds)
	}
	return nil, nil
}

func (s span) Binary(op syntax.Token, other starlark.Value, side starlark.Side) (starlark.Value, error) {
	that, isSpan := other.(span)
	_, isNumber := starlark.AsFloat(other)
	divides := side == starlark.Left && (op == syntax.SLASH || op == syntax.SLASHSLASH)
	switch {
	case isSpan && (divides || op == syntax.PLUS || op == syntax.MINUS || op == syntax.PERCENT):
		other = starlark.Float(that.seconds)
	case !isNumber || !divides && op != syntax.STAR:
		return nil, nil
	}
	result, err := starlark.Binary(op, starlark.Float(s.seconds), other)
	switch {
	case err != nil, isSpan && op == syntax.SLASH:
		return result, err
	case isSpan && op == syntax.SLASHSLASH:
		return starlark.NumberToInt(result)
	}
	return spanOf(float64(result.(starlark.Float)))
}
