//go:build eval

package eval

import (
	"regexp"
	"slices"
	"strconv"

	"lull/internal/testkit/faketelegram"
)

// chat is a conversation that no other case has used.
type chat struct {
	*world
	id, person int64
}

func (w *world) newChat(group bool) chat {
	w.chats++
	c := chat{world: w, id: w.chats, person: w.chats}
	if group {
		c.id = -c.id
	}
	return c
}

func (c chat) send(text string, mention bool) {
	c.telegram.Deliver(faketelegram.Message{Chat: c.id, From: c.person, Name: personName, Text: text, Mention: mention})
}

// settle waits until lull has taken the message in, and has nothing left to do but wait for a yes.
func (c chat) settle() {
	c.await("lull to take a message", func() bool { return c.telegram.Unconfirmed() == 0 })
	c.await("the turn to end", func() bool {
		return len(c.stored(`SELECT 1 FROM bursts WHERE conversation = here AND question = 0
			UNION ALL SELECT 1 FROM calls WHERE conversation = here AND state = 'approved'
			UNION ALL SELECT 1 FROM outbox WHERE conversation = here AND state IN ('waiting', 'sending')`)) == 0
	})
}

// stored runs a query in which the word here stands for this chat's conversation.
func (c chat) stored(query string) []string {
	query = hereWord.ReplaceAllLiteralString(query, `(SELECT id FROM conversations WHERE chat = ?1)`)
	return c.column(query, strconv.FormatInt(c.id, 10))
}

var hereWord = regexp.MustCompile(`\bhere\b`)

// posts returns all that the chat shows of lull's.
func (c chat) posts() []faketelegram.Post {
	return slices.DeleteFunc(c.telegram.Posts(), func(p faketelegram.Post) bool { return p.Chat != c.id })
}

// answers leaves out lull's own notices, such as an apology for a failed call.
func (c chat) answers() []faketelegram.Post {
	ids := c.stored(`SELECT platform_id FROM outbox WHERE conversation = here AND role = 'answer'`)
	return slices.DeleteFunc(c.posts(), func(p faketelegram.Post) bool { return !slices.Contains(ids, strconv.FormatInt(p.ID, 10)) })
}

// textsNotIn returns the texts of the posts that others lacks. An edited post counts as another.
func textsNotIn(others, posts []faketelegram.Post) (texts []string) {
	for _, post := range posts {
		same := func(other faketelegram.Post) bool { return other.ID == post.ID && other.Text == post.Text }
		if !slices.ContainsFunc(others, same) {
			texts = append(texts, post.Text)
		}
	}
	return texts
}
