package extract

import (
	"cmp"
	"strconv"
	"strings"
)

const maxStyleDepth = 16 // styles may inherit in a circle

// paragraphStyle is what makes a paragraph a heading or an item, or strikes it out.
type paragraphStyle struct {
	heading int
	list    string
	level   int

	struck, doublyStruck bool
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

// wordStyles holds each style by its ID.
type wordStyles map[string]wordStyle

type wordStyle struct {
	paragraphStyle
	basedOn string
	strikes map[string]bool // those that it sets itself, by their element
}

// resolve returns a style with the strikes that it inherits.
func (s wordStyles) resolve(id string) paragraphStyle {
	inherits := func(element string) bool {
		style := s[id]
		for range maxStyleDepth {
			if on, isSet := style.strikes[element]; isSet || style.basedOn == "" {
				return on
			}
			style = s[style.basedOn]
		}
		return false
	}
	style := s[id].paragraphStyle
	style.struck, style.doublyStruck = inherits("strike"), inherits("dstrike")
	return style
}

func readWordStyles(c *cursor) (wordStyles, error) {
	styles := wordStyles{}
	var id string
	style := wordStyle{strikes: map[string]bool{}}
	for c.next() {
		switch c.opened {
		case "rPrChange":
			c.skip()
		case "style":
			id, style = c.attribute("styleId"), wordStyle{strikes: map[string]bool{}}
		case "name": // these are English in every language's Word
			level, _ := strings.CutPrefix(strings.ToLower(c.attribute("val")), "heading ")
			style.heading = numberOr(level, 0)
		case "basedOn":
			style.basedOn = c.attribute("val")
		case "strike", "dstrike":
			style.strikes[c.opened] = c.isOn("val", true)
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

func (u *wordListUse) advance(level int) {
	if start, ok := u.restarts[level]; ok {
		u.counters[level] = start
		delete(u.restarts, level)
	}
	u.counters.advance(level, u.levels[level].start)
}

// nextLabel returns what Word shows before the next item, such as "2.b)".
func (u *wordListUse) nextLabel(level int) string {
	for skipped := range level {
		if u.counters[skipped] == 0 { // it counts as if it had had an item
			u.advance(skipped)
		}
	}
	u.advance(level)
	if u.levels[level].style == "bullet" {
		return "-"
	}
	label := u.levels[level].pattern
	for i, outer := range u.levels[:level+1] {
		label = strings.Replace(label, "%"+strconv.Itoa(i+1), spellNumber(u.counters[i]-1, outer.style), 1)
	}
	return label
}
