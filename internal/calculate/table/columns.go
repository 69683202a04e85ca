package table

import (
	"fmt"
	"slices"
	"strings"
)

// column is what the cells below one header have in common.
type column struct {
	name           string
	numbers, words int
	points, commas bool   // the decimal marks that its numbers show
	doubtful       string // a cell like 1,234
	currencies     []string
	decimal        byte
	sum, subtotal  float64
}

func (c *column) isNumeric() bool { return c.numbers > 0 && c.numbers >= c.words }

func (c *column) survey(cell string) {
	const maxCurrencies = 3
	n, ok := parseNumber(cell)
	if !ok {
		if cell != "" && !isDash(cell) {
			c.words++
		}
		return
	}
	c.numbers++
	c.points = c.points || n.decimal == '.'
	c.commas = c.commas || n.decimal == ','
	if n.doubtful {
		c.doubtful = cell
	}
	if n.currency != "" && len(c.currencies) < maxCurrencies && !slices.Contains(c.currencies, n.currency) {
		c.currencies = append(c.currencies, n.currency)
	}
}

// isDash reports whether a cell is an accountant's zero.
func isDash(cell string) bool {
	dash := strings.Trim(cell, "$€£ ")
	return dash == "-" || dash == "–" || dash == "—"
}

// settle decides how 1,234 is read: as the column's other numbers show, or else as asked.
// Neither the other columns nor the delimiter can tell, since 03.01 may be a date, and commas part cells in every country.
func (c *column) settle(asked string) error {
	switch {
	case c.points && !c.commas:
		c.decimal = '.'
	case c.commas && !c.points:
		c.decimal = ','
	case asked != "":
		c.decimal = asked[0]
	}
	if c.isNumeric() && c.doubtful != "" && c.decimal == 0 {
		return fmt.Errorf(`in the column %.40q, %q is ambiguous: its mark may separate thousands or decimals. `+
			`Name the decimal mark, as in rows(name, decimal=".") or decimal=",", and ask if you cannot tell`, c.name, c.doubtful)
	}
	return nil
}

// plain returns a cell with its number spelled plainly.
func (c *column) plain(cell string) (_ string, isNumber bool) {
	if !c.isNumeric() {
		return cell, false
	}
	if isDash(cell) {
		return "0", true
	}
	n, ok := parseNumber(cell)
	if !ok {
		return cell, false
	}
	return n.plain(c.decimal), true
}
