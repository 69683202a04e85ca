package extract

import (
	"cmp"
	"slices"
)

// odfStrikes knows which styles strike text out, and which style each column of the open table gives its cells.
type odfStrikes struct {
	styles   map[odfStyleName]odfStyle
	columns  []odfColumns
	rowStyle string
	column   int // of the next cell
}

type odfStyleName struct{ family, name string }

type odfStyle struct {
	parent string
	line   string // through the text, such as "solid" or "none"; empty if it is inherited
}

// odfColumns are neighbours with one style for their cells.
type odfColumns struct {
	end   int
	style string
}

func (s *odfStrikes) readStyle(c *cursor) {
	name := odfStyleName{c.attribute("family"), c.attribute("name")}
	style := odfStyle{parent: c.attribute("parent-style-name")}
	for next := c.inside(); next(); {
		if c.opened == "text-properties" {
			style.line = c.attribute("text-line-through-style")
		}
	}
	s.styles[name] = style
}

// within reports whether the text in the element that has just opened is struck out, given the text around it.
func (s *odfStrikes) within(c *cursor, outer bool) bool {
	name := c.attribute("style-name")
	line := ""
	switch c.opened {
	case "p", "h":
		line = s.line("paragraph", name)
	case "span", "a":
		line = s.line("text", name)
	case "frame", "custom-shape":
		line = cmp.Or(s.line("graphic", name), s.line("presentation", name))
	case "annotation", "note-body":
		return false
	case "table":
		s.columns = nil
	case "table-column":
		end := c.number("number-columns-repeated", 1)
		if len(s.columns) > 0 {
			end += s.columns[len(s.columns)-1].end
		}
		s.columns = append(s.columns, odfColumns{end, c.attribute("default-cell-style-name")})
	case "table-row":
		s.column, s.rowStyle = 0, c.attribute("default-cell-style-name")
	case "table-cell", "covered-table-cell":
		line = s.line("table-cell", cmp.Or(name, s.rowStyle, s.columnStyle()))
		s.column += c.number("number-columns-repeated", 1)
	}
	if line == "" {
		return outer
	}
	return line != "none"
}

func (s *odfStrikes) columnStyle() string {
	i, _ := slices.BinarySearchFunc(s.columns, s.column+1, func(columns odfColumns, end int) int { return cmp.Compare(columns.end, end) })
	if i == len(s.columns) {
		return ""
	}
	return s.columns[i].style
}

func (s *odfStrikes) line(family, name string) string {
	for depth := 0; depth < maxStyleDepth && name != ""; depth++ {
		style := s.styles[odfStyleName{family, name}]
		if style.line != "" {
			return style.line
		}
		name = style.parent
	}
	return ""
}
