package schedule

import "strings"

var (
	addressee = words(`(?:please )?(?:remind )?me(?: please)?`)
	courtesy  = words(`(?:please|pls|thanks|thank you|thx)(?: thanks| thank you)?`)
	separator = words(`to|[-–—]|`) // the empty word was only punctuation
	// subject comes before a time that the text speaks of: "tickets for Friday", "the Sunday paper".
	subject = words(`for|about|of|by|re|the|an?|my|our|your|his|their|is|are|was|since`)
	// clause matches a word after which a closing day belongs to the text: "at 5pm ask about the party on Friday".
	clause = words(`for|about|that|if|whether|is|are`)
)

// split divides what someone typed into a time and a text. The time may
// come first, last or both. It refuses a text that may hold more of the time,
// unless that is in quotes.
func split(m message) (w when, text span, err error) {
	address, _ := m.match(addressee, 0)
	w, text.from = m.front(address.to)
	w, text.to = m.back(w, text.from)
	if err := m.checkRepeats(w, span{0, len(m.words)}); err != nil {
		return w, text, err
	}
	return w, text, m.checkText(w, text)
}

// splitLeading takes the time only from the start. It refuses a text that carries the time on, or completes it.
func splitLeading(m message) (w when, text span, err error) {
	address, _ := m.match(addressee, 0)
	_, longest := m.extend(when{}, address.to)
	w, text.from = m.upTo(longest + 1).front(address.to)
	text.to = len(m.words)
	if err := m.checkRepeats(w, span{0, text.from + 1}); err != nil || text.isEmpty() || w.phrases == nil {
		return w, text, err
	}
	if found, _ := m.match(limit, text.from); !found.isEmpty() {
		return w, text, m.refuse(ErrUnsupported, found)
	}
	return w, text, m.refuseFirst(w, text, m.leftAtStart, m.leftZone, m.leftInPrompt)
}

// leftInPrompt finds a repeat, an end or a time of day that the time lacks, and last words that /remind would add to it.
func (m message) leftInPrompt(w when, text span) span {
	lacksClock := !w.has(clockSlot|periodSlot) && !w.isExactWait() && !w.repeat.Parts().isExact()
	for i := text.from; i < text.to; i++ {
		if bound := m.boundAt(w, i); bound.fills == endSlot && bound.rule.weak == 0 && !w.has(endSlot) {
			return bound.span
		}
		p := m.phraseAt(i)
		completes := lacksClock && p.fills&(clockSlot|periodSlot) != 0 || !w.repeats() && p.alone().repeats()
		if completes && p.rule.weak == 0 {
			return p.span
		}
	}
	_, end := m.back(w, text.from)
	return span{end, text.to}
}

// text leaves out what only joins the text to the time.
func (m message) text(s span) string {
	for s.to-s.from > 1 && m.has(separator, s.from) {
		s.from++
	}
	text := m.asTyped(s)
	if s.to < len(m.words) {
		text = strings.TrimRight(text, " ,;:-–—")
	}
	return unquoted(text)
}

// extend adds the phrases from word i on for as long as they fit, and returns where they end.
func (m message) extend(w when, i int) (when, int) {
	for {
		p := m.phraseAt(i)
		if bound := m.boundAt(w, i); bound.to > p.to {
			p = bound
		}
		longer, fits := w.with(p)
		if !fits {
			return w, i
		}
		w, i = longer, p.to
	}
}

// front reads the time that a message begins with, and returns where the text begins.
func (m message) front(start int) (when, int) {
	w, end := m.extend(when{}, start)
	for len(w.phrases) > 0 && m.mayBeginText(w) {
		w, end = m.upTo(w.phrases[len(w.phrases)-1].from).extend(when{}, start)
	}
	return w, end
}

// mayBeginText reports whether a time's last phrase may as well be the first words of the text.
func (m message) mayBeginText(w when) bool {
	n := len(w.phrases)
	last := w.phrases[n-1]
	switch {
	case last.rule.weak&beforeText == 0, last.to == len(m.words), m.words[last.to-1].pause, m.has(separator, last.to), m.words[last.to].plain == quotedWord:
		return false
	case last.fills == daySlots && w.week != 0: // "monthly on the first Monday"
		return w.repeat == Once
	case last.fills == periodSlot: // "tomorrow evening", but not "8:00 evening pills"
		return n == 1 || w.phrases[n-2].fills&clockSlot != 0
	case last.fills == repeatSlot && w.repeat == Daily: // "08:00 daily", but not "tomorrow 9:00 daily standup"
		return w.has(daySlots)
	case n == 1: // "20m tea", but not "20m walk at 5pm"
		_, backStart := m.back(when{}, last.to)
		return backStart < len(m.words)
	default:
		return true
	}
}

// back adds the time that a message ends with, if that completes the front, and returns where the text ends.
func (m message) back(front when, textStart int) (when, int) {
	const longestTime = 16 // words
	end := len(m.words)
	for i := max(textStart+1, end-longestTime); i < end; i++ {
		if bound := m.boundAt(front, i); !bound.isEmpty() {
			whole, reached := m.extend(front, i)
			before := span{textStart, i}
			if m.isLast(reached) && bound.rule.weak == 0 && m.find(clause, before).isEmpty() && m.find(booking, before).isEmpty() {
				return whole, i
			}
		}
		back, reached := m.extend(when{}, i)
		if reached == i || !m.isLast(reached) {
			continue
		}
		first := back.phrases[0]
		isAll := front.phrases == nil && len(back.phrases) == 1 && back.wait != nil // "tea 20m"
		if first.rule.weak&afterText != 0 && !isAll {
			continue
		}
		mayBeText := front.phrases != nil && back.has(daySlots|repeatSlot) && !m.find(clause, span{textStart, i}).isEmpty()
		open := front.open()
		if back.repeats() {
			open |= periodSlot &^ front.filled // "8pm pills every evening"
		}
		if m.has(subject, i-1) || mayBeText || back.filled&^open != 0 || front.has(dateSlot) && back.repeats() {
			break
		}
		whole, _ := m.extend(front, i)
		return whole, i
	}
	return front, end
}

// isLast reports whether nothing but thanks follows from word i on.
func (m message) isLast(i int) bool {
	thanks, _ := m.match(courtesy, i)
	return max(i, thanks.to) == len(m.words)
}
