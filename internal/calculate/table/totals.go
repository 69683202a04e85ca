package table

import (
	"math"
	"strconv"
	"strings"
	"sync"
	"unicode"
)

const totalWords = " total totals subtotal sum summe gesamt gesamtsumme gesamtbetrag insgesamt zwischensumme totale totaal totalt totaux" +
	" somme suma soma summa razem celkem yhteensä összesen toplam итого всего разом σύνολο 合计 总计 合計 總計 小计 小計 합계 المجموع कुल ആകെ "

// totals recognises rows that sum up those above. A label alone is not enough, since Total also sells petrol.
type totals struct {
	columns []column
	rows    int
}

// judge reports whether a row of plain cells is a total, or might be one. It adds any other row up.
func (t *totals) judge(cells []string, isLast bool) (isTotal, maybe bool) {
	const cent = 0.01
	labelled, hasWords, addsUp := false, false, false
	for i, cell := range cells {
		c := &t.columns[i]
		if value, err := c.value(cell); err == nil {
			matches := math.Abs(value-c.sum) < cent/2 || math.Abs(value-c.subtotal) < cent/2
			addsUp = addsUp || matches && value != 0
		} else if cell != "" {
			hasWords = true
			labelled = labelled || namesTotal(cell)
			isTotal = isTotal || strings.HasPrefix(cell, "=SUM(") || strings.HasPrefix(cell, "=SUBTOTAL(")
		}
	}
	unlabelled := addsUp && isLast && t.rows > 1 && !hasWords && cells[0] == ""
	isTotal = isTotal || addsUp && labelled || unlabelled
	for i, cell := range cells {
		c := &t.columns[i]
		if isTotal {
			c.subtotal = 0
		} else if value, err := c.value(cell); err == nil {
			c.sum += value
			c.subtotal += value
		}
	}
	t.rows++
	return isTotal, labelled || addsUp && isLast && t.rows > 3
}

func (c *column) value(cell string) (float64, error) {
	if !c.isNumeric() || cell == "" {
		return 0, strconv.ErrSyntax
	}
	return strconv.ParseFloat(cell, 64)
}

func namesTotal(cell string) bool {
	const maxLabel = 40
	if len(cell) > maxLabel {
		return false
	}
	for word := range strings.FieldsFuncSeq(cell, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsMark(r) }) {
		if totalWord()[strings.ToLower(word)] {
			return true
		}
	}
	return false
}

var totalWord = sync.OnceValue(func() map[string]bool {
	words := map[string]bool{}
	for word := range strings.FieldsSeq(totalWords) {
		words[word] = true
	}
	return words
})
