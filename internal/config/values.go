package config

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"go.yaml.in/yaml/v3"
)

var errCurly = errors.New(`replace the curly quotes with straight ones (")`)

// parser turns text into a value. Its errors do not quote the text.
type parser[T any] func(text string) (T, error)

// value reads a scalar from the text as typed, so that YAML's guess at its
// type cannot round an ID or make octal of a number. Blank text keeps the default.
func value[T any](into *T, parse parser[T]) reader {
	return func(node *yaml.Node) error {
		text, err := scalar(node)
		switch {
		case err != nil || text == "":
			return err
		case text[0] == '$':
			return errors.New("variables are not expanded here; write the value itself, or use a _file key for a secret")
		}
		*into, err = parse(text)
		return err
	}
}

// prose reads free text, which may be blank.
func prose(into *string) reader {
	return func(node *yaml.Node) (err error) {
		if node.Style == 0 && len(node.LineComment) > 1 && node.LineComment[1] != ' ' {
			return errors.New("YAML drops what follows the #; put the text in quotes")
		}
		*into, err = scalar(node)
		return err
	}
}

func scalar(node *yaml.Node) (string, error) {
	switch {
	case node.Kind != yaml.ScalarNode:
		return "", errors.New("expected a single value; check the indentation, and quote text that has brackets or a colon")
	case !strings.HasPrefix(node.ShortTag(), "!!"):
		return "", errors.New("a value that starts with ! needs quotes around it")
	case node.Style == 0 && strings.IndexAny(node.Value, curlyQuotes) == 0:
		return "", errCurly
	}
	return trim(node.Value), nil
}

// trim also removes the invisible marks that come along with pasted text.
func trim(text string) string {
	return strings.TrimFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) })
}

func boolean(text string) (bool, error) {
	switch strings.ToLower(text) {
	case "true", "yes", "on", "y", "1":
		return true, nil
	case "false", "no", "off", "n", "0":
		return false, nil
	}
	return false, errors.New("write true or false")
}

func oneOf(words ...string) parser[string] {
	return func(text string) (string, error) {
		if word := strings.ToLower(text); slices.Contains(words, word) {
			return word, nil
		}
		return "", errors.New("write " + strings.Join(words, " or "))
	}
}

func logLevel(text string) (slog.Level, error) {
	var level slog.Level
	name := strings.Replace(strings.ToLower(text), "warning", "warn", 1)
	if err := level.UnmarshalText([]byte(name)); err != nil {
		return 0, errors.New("write debug, info, warn or error")
	}
	return level, nil
}

func integer[T int | int64](least, most T) parser[T] {
	return func(text string) (T, error) {
		n, err := strconv.ParseInt(strings.ReplaceAll(text, "_", ""), 10, 64)
		switch {
		case err != nil:
			return 0, errors.New("write a whole number, with no unit, point or comma")
		case n < int64(least):
			return 0, fmt.Errorf("must be at least %d", least)
		case n > int64(most):
			return 0, fmt.Errorf("must be at most %d", most)
		}
		return T(n), nil
	}
}

func temperature(text string) (*float64, error) {
	t, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsNaN(t) || t < 0 || t > 2 {
		return nil, errors.New("write a number from 0 to 2, such as 0.7")
	}
	return &t, nil
}

func duration(least, most time.Duration) parser[time.Duration] {
	return func(text string) (time.Duration, error) {
		if strings.Contains(text, ",") {
			return 0, errors.New("write fractions with a point, as in 1.5s, and a list in brackets, as in [2s, 1m]")
		}
		text = strings.NewReplacer(" s", "s", " m", "m", " h", "h", " d", "d").Replace(text)
		text = strings.NewReplacer("m ", "m", "h ", "h", "d ", "d").Replace(text)
		days, rest, found := strings.Cut(text, "d")
		if !found {
			days, rest = "0", text
		}
		// Go has no unit for days, so they are read as hours.
		asHours, daysErr := time.ParseDuration(days + "h")
		restLength, restErr := time.ParseDuration(cmp.Or(rest, "0"))
		if daysErr != nil || restErr != nil || strings.ContainsFunc(days, unicode.IsLetter) {
			return 0, errors.New("write a number and its unit (ms, s, m, h or d), such as 1.5s or 90d")
		}
		// Each part is compared before it is multiplied or added, which could overflow.
		if asHours > most/hoursPerDay || restLength > most-hoursPerDay*max(asHours, 0) {
			return 0, fmt.Errorf("must be at most %dd", most/day)
		}
		total := hoursPerDay*asHours + restLength
		if strings.Contains(text, "-") || total < least {
			return 0, fmt.Errorf("must be at least %v", least)
		}
		return total, nil
	}
}
