package builtin

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"lull/bot/contract"
	"lull/internal/clip"
	"lull/internal/consent"
	"lull/internal/prompt"
	"lull/internal/rank"
	"lull/internal/tool"
	"lull/store"
)

const (
	maxLines     = 40
	excerptBytes = 400
	searchStep   = 200 // messages read in one transaction, so that a search delays no reply
	moreLines    = "Those dates have more messages. Give a query, or narrow them to YYYY-MM-DD HH:MM."
)

type searchArguments struct{ Query, After, Before string }

func (s Scope) searchTool() tool.Tool {
	return tool.Tool{
		ToolSpec: contract.ToolSpec{
			Name: "search_history", Description: "Find this chat's older messages by words, dates (YYYY-MM-DD) or both.",
			Parameters: `{"type":"object","properties":{"query":{"type":"string"},"after":{"type":"string"},"before":{"type":"string"}}}`,
		},
		Run: s.searchHistory,
	}
}

// searchHistory returns the messages that match best, with their neighbours, and the newest first among equals.
// With dates alone it returns the first messages after a date, or else the last ones before it.
func (s Scope) searchHistory(ctx context.Context, call tool.Call) (tool.Result, error) {
	var a searchArguments
	if err := json.Unmarshal([]byte(call.Arguments), &a); err != nil {
		if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			err = fmt.Errorf("%s must be a string", strings.ToLower(mismatch.Field))
		}
		return tool.Result{}, err
	}
	dates, err := parsePeriod(a.After, a.Before, s.Zone)
	if err != nil {
		return tool.Result{}, err
	}
	search := rank.New(a.Query)
	if search.Empty() && dates == (period{}) {
		return tool.Result{}, errors.New("query is missing")
	}
	positions, err := s.skim(ctx, search, dates)
	if err != nil {
		return tool.Result{}, err
	}
	wanted, room := search.InContext(maxLines), call.MaxResult
	if search.Empty() {
		wanted, room = dates.nearest(len(positions)), room-len(moreLines)
	}
	lines, err := s.readLines(search, positions, wanted, room)
	switch {
	case err != nil:
		return tool.Result{}, err
	case len(lines) == 0 && dates == (period{}):
		return tool.Result{Text: "No message has those words."}, nil
	case len(lines) == 0:
		return tool.Result{Text: "No such message is from those dates."}, nil
	}
	result := s.show(inRuns(lines))
	if search.Empty() && len(lines) < len(positions) {
		result.Text += "\n" + moreLines
	}
	return result, nil
}

// skim gives a search the messages of a period, newest first, and returns their positions.
func (s Scope) skim(ctx context.Context, search *rank.Search, dates period) (positions []store.Position, _ error) {
	var last store.Position
	for {
		var page []store.Said
		err := s.Store.View(func(tx *store.Tx) { page = tx.History.Skim(s.Conversation, last, searchStep) })
		if err != nil || ctx.Err() != nil || len(page) == 0 {
			return positions, cmp.Or(err, ctx.Err())
		}
		for _, m := range page {
			if text := spoken(m.Text, m.FileTexts); text != "" && dates.holds(m.At) {
				search.Add(m.AuthorName + " " + text)
				positions = append(positions, m.Position)
			}
		}
		last = page[len(page)-1].Position
	}
}

// spoken is a message's text with its voice notes, but without its documents.
func spoken(text string, files []contract.Piece) string {
	for _, file := range files {
		if file.Origin == contract.FromPerson {
			text += " " + file.Text
		}
	}
	return text
}

// line is a message as a search shows it.
type line struct {
	age      int // how many of the searched messages are newer
	text     string
	origin   contract.Origin
	author   string
	exchange int64
}

// readLines words the wanted messages that fit in the room, and the first in any case.
func (s Scope) readLines(search *rank.Search, positions []store.Position, wanted []int, room int) (lines []line, _ error) {
	for _, age := range wanted {
		var m contract.Message
		var found bool
		if err := s.Store.View(func(tx *store.Tx) { m, found = tx.History.At(s.Conversation, positions[age]) }); err != nil {
			return nil, err
		}
		if !found {
			continue
		}
		speaker := clip.Line(m.AuthorName, excerptBytes)
		if m.Origin != contract.FromPerson {
			speaker = "You"
		}
		text := fmt.Sprintf("[%s] %s: %s", m.At.In(s.Zone).Format(toTheMinute), speaker, excerpt(search, spoken(m.Text, m.FileTexts)))
		if len(text) >= room && len(lines) > 0 {
			if search.Empty() { // a list by date has no holes
				break
			}
			continue
		}
		room -= len(text) + 1
		lines = append(lines, line{age: age, text: text, origin: m.TextOrigin(), author: m.Author, exchange: m.Exchange})
	}
	return lines, nil
}

// excerpt puts the part of a text that matches best on one line, and marks the cuts.
func excerpt(search *rank.Search, text string) string {
	text = strings.Join(strings.Fields(text), " ")
	start := max(min(search.Focus(text, excerptBytes/2)-excerptBytes/4, len(text)-excerptBytes), 0)
	part := clip.End(text[start:], excerptBytes)
	if start > 0 {
		part = "…" + part
	}
	if start+excerptBytes < len(text) {
		part += "…"
	}
	return part
}

// inRuns puts adjacent messages together, in the order in which they were written. The run with the best line is first.
func inRuns(lines []line) (ordered []line) {
	left := map[int]line{}
	for _, l := range lines {
		left[l.age] = l
	}
	for _, l := range lines {
		age := l.age
		for left[age].text != "" && left[age+1].text != "" {
			age++
		}
		for ; left[age].text != ""; age-- {
			ordered = append(ordered, left[age])
			delete(left, age)
		}
	}
	return ordered
}

// show joins the lines, and says whose words they are.
func (s Scope) show(lines []line) (result tool.Result) {
	for _, l := range lines {
		result.Text += l.text + "\n"
		switch {
		case l.origin == contract.FromPerson:
			result.Quoted += l.text + "\n"
		case l.origin.IsForeign(), l.origin == contract.FromModel && s.readForeignText(l.exchange):
			result.Origin = contract.FromCopy
		}
		if l.author != "" && !slices.Contains(result.Authors, l.author) {
			result.Authors = append(result.Authors, l.author)
		}
	}
	result.Text = strings.TrimSuffix(result.Text, "\n")
	return result
}

// readForeignText reports whether an exchange brought some, which its answer may repeat.
func (s Scope) readForeignText(exchange int64) bool {
	var in prompt.Input
	err := s.Store.View(func(tx *store.Tx) { in.Memory = tx.History.Exchange(s.Conversation, exchange) })
	return err != nil || consent.HoldsForeignSource(in.Pieces())
}
