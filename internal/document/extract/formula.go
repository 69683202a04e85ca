package extract

import (
	"cmp"
	"strings"
	"unicode"
)

// formula spells the element of an Office equation that has just opened, so that a half does not become twelve.
func formula(c *cursor) string {
	element := c.opened
	var text strings.Builder
	var items []string // between brackets, or in a matrix
	symbols := map[string]string{"begChr": "(", "endChr": ")", "sepChr": "|", "chr": "∫"}
	for next := c.inside(); next(); {
		switch {
		case c.opened == "":
		case c.opened == "del":
			c.skip()
		case c.opened == "t":
			text.WriteString(c.content())
		case c.opened == "dPr", c.opened == "naryPr", c.opened == "fPr":
			for property := c.inside(); property(); {
				symbols[c.opened] = c.attribute("val")
			}
		case c.opened == "e" && (element == "d" || element == "mr" || element == "eqArr"), c.opened == "mr":
			items = append(items, formula(c))
		case c.opened == "e" && element == "sSup":
			base := formula(c)
			if strings.HasPrefix(base, " ") { // a fraction
				base = grouped("", base)
			}
			text.WriteString(base)
		case c.opened == "e" && element == "rad":
			text.WriteString("√" + grouped("", formula(c)))
		case c.opened == "e" && (element == "nary" || element == "func"):
			text.WriteString(" " + formula(c))
		default:
			text.WriteString(formula(c))
		}
	}
	c.closed = ""
	switch element {
	case "num", "deg":
		return grouped("", text.String())
	case "den":
		return grouped("/", text.String())
	case "sup":
		return grouped("^", text.String())
	case "sub", "lim":
		return grouped("_", text.String())
	case "f": // so that one and a half does not become eleven halves
		if symbols["type"] == "noBar" {
			return strings.Replace(text.String(), "/", " choose ", 1)
		}
		return " " + text.String() + " "
	case "sSup", "sSub", "sSubSup": // so that what follows does not join the exponent
		return text.String() + " "
	case "nary":
		return symbols["chr"] + text.String()
	case "d":
		return symbols["begChr"] + strings.Join(items, symbols["sepChr"]) + symbols["endChr"]
	case "mr":
		return strings.Join(items, ", ")
	}
	return cmp.Or(strings.Join(items, "; "), text.String())
}

// grouped puts brackets around all but a number or a single letter.
func grouped(operator, operand string) string {
	operand = strings.TrimSpace(operand)
	if operand == "" {
		return ""
	}
	isNumber := !strings.ContainsFunc(operand, func(r rune) bool { return !unicode.IsDigit(r) })
	if isNumber || len([]rune(operand)) == 1 {
		return operator + operand
	}
	return operator + "(" + operand + ")"
}
