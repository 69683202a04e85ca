package extract

import (
	"cmp"
	"strconv"
	"strings"
)

// paragraphStyle is what makes a paragraph a heading or an item.
type paragraphStyle struct {
	heading int
	list    string
	level   int
}

// take notes a property that a style and a paragraph can both have.
func (s *paragraphStyle) take(c *cursor) {
	switch c.opened {
	case "numId":
		s.list = c.attribute("val")
	case "ilvl":
		s.level = listLevel(c.number("val", 0))
	}
}

func readWordStyles(c *cursor) (map[string]paragraphStyle, error) {
	styles := map[string]paragraphStyle{}
	var id string
	var style paragraphStyle
	for c.next() {
		switch c.opened {
		case "style":
			id, style = c.attribute("styleId"), paragraphStyle{}
		case "name": // these are English in every language's Word
			level, _ := strings.CutPrefix(strings.ToLower(c.attribute("val")), "heading ")
			style.heading = numberOr(level, 0)
		}
		style.take(c)
		if c.closed == "style" {
			styles[id] = style
		}
	}
	return styles, c.err
}

// wordList is a definition of numbering. All lists that use it count on from each other.
type wordList struct {
	levels [maxListDepth]struct {
		start   int
		style   string
		pattern string // such as "%1.%2."
	}
	counters listCounters
}

// wordListUse is one list, which may start some levels afresh when it first appears.
type wordListUse struct {
	*wordList
	restarts map[int]int
}

func readWordLists(c *cursor) (map[string]*wordListUse, error) {
	definitions := map[string]*wordList{}
	uses := map[string]*wordListUse{}
	list, use, level := &wordList{}, &wordListUse{restarts: map[int]int{}}, 0
	for c.next() {
		switch c.opened {
		case "abstractNum":
			list = &wordList{}
			definitions[c.attribute("abstractNumId")] = list
		case "num":
			list = &wordList{} // a throwaway for a use's own levels, which only change the look
			use = &wordListUse{wordList: list, restarts: map[int]int{}}
			uses[c.attribute("numId")] = use
		case "abstractNumId":
			use.wordList = cmp.Or(definitions[c.attribute("val")], list)
		case "lvl", "lvlOverride":
			level = listLevel(c.number("ilvl", 0))
		case "start":
			list.levels[level].start = c.number("val", 1)
		case "numFmt":
			list.levels[level].style = c.attribute("val")
		case "lvlText":
			list.levels[level].pattern = c.attribute("val")
		case "startOverride":
			use.restarts[level] = c.number("val", 1)
		}
	}
	return uses, c.err
}

// nextLabel returns what Word shows before the next item, such as "2.b)".
func (u *wordListUse) nextLabel(level int) string {
	if start, ok := u.restarts[level]; ok {
		u.counters[level] = start
		delete(u.restarts, level)
	}
	u.counters.advance(level, u.levels[level].start)
	if u.levels[level].style == "bullet" {
		return "-"
	}
	label := u.levels[level].pattern
	for i, outer := range u.levels[:level+1] {
		number := u.counters[i] - 1
		if number < 0 {
			number = outer.start
		}
		label = strings.Replace(label, "%"+strconv.Itoa(i+1), spellNumber(number, outer.style), 1)
	}
	return label
}
