package discord

import (
	"context"
	"encoding/json"
	"time"

	"lull/bot/failure"
	"lull/internal/clip"
)

const (
	openingWait   = 2 * time.Second // how long a question waits for its thread's opening
	openingLength = 4000            // the longest text that a person can send
)

// opening is the message that a thread began with.
type opening struct {
	id        string
	author    string
	forwarded bool
	text      string // empty if there is none to read
}

type openingResult struct {
	tried   bool
	settled bool // asking again would give the same
	found   nested
}

func (r *reader) lacksOpening(c *channel) bool {
	_, known := r.openings.get(c.ChannelID)
	return c.parent != "" && !known
}

// starterChannel returns the channel of the message that a thread was made from. For a forum post that is the thread itself.
func (r *reader) starterChannel(thread *channel) string {
	if parent := r.channels[thread.parent]; parent != nil && parent.forum {
		return thread.ChannelID
	}
	return thread.parent
}

// opening reads the message that a thread was made from, or else the first in it.
func (a *api) opening(ctx context.Context, threadID, starterIn string) openingResult {
	ctx, cancel := context.WithTimeout(ctx, openingWait)
	defer cancel()
	var raw json.RawMessage
	err := a.get(ctx, messagePath(starterIn, threadID), &raw)
	if err == nil {
		starter := decodeMessage(raw)
		if starter.Type != threadCreated {
			return openingResult{tried: true, settled: true, found: nested{message: starter}}
		}
	} else if !hasClass(err, failure.Permanent) {
		return openingResult{tried: true}
	}
	first, err := readMessages(ctx, a.get, threadID, "limit=1&after="+(parseID(threadID)-1).String())
	result := openingResult{tried: true, settled: err == nil || hasClass(err, failure.Permanent)}
	switch {
	case len(first) == 0:
	case first[0].Type == threadStarter:
		result.found = first[0].Original
	default:
		result.found.message = first[0]
	}
	return result
}

func (r *reader) learnOpening(c *channel, result openingResult) {
	if !result.settled {
		return
	}
	var known opening
	if result.found.deleted {
		known.text = deletedMessage
	}
	if m := result.found.message; m != nil {
		s := r.setting(c)
		text := join(": ", m.Author.name(), s.cite(m, "file, not read"))
		known = opening{id: m.ID, text: clip.Chars(text, openingLength)}
		s.creditOpening(&known, m)
	}
	r.openings.put(c.ChannelID, known)
}

// forgetOpening drops a cached opening whose message was edited or deleted.
func (r *reader) forgetOpening(channelID, messageID string) {
	r.openings.remove(messageID) // a thread has the ID of the message that it was made from
	if known, _ := r.openings.get(channelID); known.id == messageID {
		r.openings.remove(channelID)
	}
}
