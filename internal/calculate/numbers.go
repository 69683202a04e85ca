package calculate

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"lull/internal/calculate/table"
)

// term is a number on the right of + or -.
type term struct{ starlark.Value }

func asTerm(value starlark.Value) starlark.Value {
	switch value := value.(type) {
	case starlark.Bool:
		if value {
			return starlark.MakeInt(1)
		}
		return starlark.MakeInt(0)
	case starlark.Int, starlark.Float:
		return term{value}
	}
	return value
}

// Binary moves a sum onto a short decimal that is within its rounding error, so that errors never add up.
func (t term) Binary(op syntax.Token, left starlark.Value, _ starlark.Side) (starlark.Value, error) {
	const digits, roundingError = 14, 5e-16
	result, err := starlark.Binary(op, left, t.Value)
	total, ok := result.(starlark.Float)
	if !ok {
		return result, err
	}
	right, _ := starlark.AsFloat(t.Value)
	size := max(math.Abs(right), math.Abs(float64(total)))
	scale := math.Pow10(digits - int(math.Ceil(math.Log10(size))))
	if short := math.Round(float64(total)*scale) / scale; math.Abs(short-float64(total)) <= size*roundingError {
		return starlark.Float(short), nil
	}
	return total, nil
}

func sum(c call) (total starlark.Value, err error) {
	var items starlark.Iterable
	total = starlark.MakeInt(0)
	if err := c.unpack("iterable", &items, "start?", &total); err != nil {
		return nil, err
	}
	for item := range starlark.Elements(items) {
		if total, err = starlark.Binary(syntax.PLUS, total, asTerm(item)); err != nil {
			return nil, fmt.Errorf("sum: %w", err)
		}
	}
	return total, nil
}

// fixed rounds a half away from zero, as people and spreadsheets do, even if the float lies just below it.
func fixed(x float64, places int) string {
	if math.Abs(x)*math.Pow10(places) < 1e13 {
		x *= 1 + 5e-16
	}
	return strconv.FormatFloat(x, 'f', places, 64)
}

func round(c call) (starlark.Value, error) {
	const maxPlaces = 300
	var number starlark.Value
	places := math.MaxInt
	if err := c.unpack("number", &number, "ndigits??", &places); err != nil {
		return nil, err
	}
	x, ok := starlark.AsFloat(number)
	_, whole := number.(starlark.Int)
	if !ok {
		return nil, fmt.Errorf("round: got %s, want a number", number.Type())
	}
	if whole && places >= 0 {
		return number, nil
	}
	if places == math.MaxInt {
		whole, places = true, 0
	}
	unit := math.Pow10(min(max(-places, 0), maxPlaces))
	rounded, err := strconv.ParseFloat(fixed(x/unit, min(max(places, 0), maxPlaces)), 64)
	if whole {
		return starlark.NumberToInt(starlark.Float(rounded * unit))
	}
	return starlark.Float(rounded * unit), err
}

func pow(c call) (starlark.Value, error) {
	const maxBits = 1 << 20
	var base, exponent starlark.Value
	modulus := starlark.MakeInt(0)
	if err := c.unpack("base", &base, "exp", &exponent, "mod?", &modulus); err != nil {
		return nil, err
	}
	x, xIsNumber := starlark.AsFloat(base)
	y, yIsNumber := starlark.AsFloat(exponent)
	wholeBase, xIsWhole := base.(starlark.Int)
	wholeExponent, yIsWhole := exponent.(starlark.Int)
	switch {
	case !xIsNumber || !yIsNumber:
		return nil, fmt.Errorf("a power needs numbers, not %s and %s", base.Type(), exponent.Type())
	case xIsWhole && yIsWhole && y >= 0:
		if modulus.Sign() == 0 && float64(wholeBase.BigInt().BitLen()-1)*y > maxBits {
			return nil, errors.New("the power is too large; use logarithms")
		}
		return starlark.MakeBigInt(new(big.Int).Exp(wholeBase.BigInt(), wholeExponent.BigInt(), modulus.BigInt())), nil
	case modulus.Sign() != 0:
		return nil, errors.New("pow with a modulus needs whole numbers, and no negative exponent")
	}
	power := math.Pow(x, y)
	if math.IsNaN(power) || math.IsInf(power, 0) {
		return nil, errors.New("the power is too large, or no real number")
	}
	return starlark.Float(power), nil
}

// toNumber is int and float. Both also take a number as people write it, if it can be read in only one way.
func toNumber(c call) (starlark.Value, error) {
	if len(c.args) == 0 {
		c.args = starlark.Tuple{starlark.MakeInt(0)}
	}
	if len(c.args) != 1 || c.args[0].Type() != "string" {
		return c.native()
	}
	if number, err := c.native(); err == nil {
		return number, nil
	}
	text := strings.TrimSpace(show(c.args[0]))
	plain, ok := table.Plain(text)
	whole, fraction, _ := strings.Cut(plain, ".")
	switch {
	case text == "":
		return nil, fmt.Errorf("%s of an empty text; skip empty cells, as in `if row[1]`", c.name)
	case !ok:
		return nil, fmt.Errorf("%s: %q is not plainly a number; if it is a header or a remark, skip its row", c.name, shorten(text, 60))
	case c.name == "int" && strings.Trim(fraction, "0") != "":
		return nil, fmt.Errorf("int: %q is not a whole number; use float", shorten(text, 60))
	case c.name == "int":
		plain = whole
	}
	c.args = starlark.Tuple{starlark.String(plain)}
	return c.native()
}
