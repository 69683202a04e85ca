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

// shownMark is the decimal mark that the columns agree on, or 0.
func shownMark(columns ...column) byte {
	points := slices.ContainsFunc(columns, func(c column) bool { return c.isNumeric() && c.points })
	commas := slices.ContainsFunc(columns, func(c column) bool { return c.isNumeric() && c.commas })
	switch {
	case points && !commas:
		return '.'
	case commas && !points:
		return ','
	}
	return 0
}

// settle decides how 1,234 is read: as asked, as the column's other numbers show, or as the other columns do.
func (c *column) settle(all []column, asked string, pointIsUsual bool) error {
	c.decimal = shownMark(*c)
	switch {
	case asked != "" && c.decimal == 0:
		c.decimal = asked[0]
	case c.points || c.commas:
	case shownMark(all...) != 0:
		c.decimal = shownMark(all...)
	case pointIsUsual && strings.Contains(c.doubtful, "."):
		c.decimal = '.'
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
