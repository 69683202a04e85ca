package fakediscord

import (
	"maps"
	"strconv"
	"strings"
	"time"
)

const (
	commandInteraction = 2
	pressInteraction   = 3
)

var person = Object{"id": User, "username": "ada", "global_name": "Ada"}

// Say has User write in a channel, and returns the message's ID. Mention in the text mentions the bot.
func (s *Server) Say(channel, text string) string {
	fields := Object{"content": text}
	if strings.Contains(text, Mention) {
		fields["mentions"] = []Object{botUser}
	}
	return s.Write(channel, fields)
}

// Write is Say with any fields of a message, which replace the usual ones.
func (s *Server) Write(channel string, fields Object) (id string) {
	s.change(func() { id = s.create(channel, fields)["id"].(string) })
	return id
}

// Slash has User run a slash command, and returns the interaction's ID.
func (s *Server) Slash(channel, name string) string {
	return s.Interact(channel, Object{"type": commandInteraction, "data": Object{"name": name}})
}

// Press has User press the button with a custom ID, and returns the interaction's ID.
func (s *Server) Press(channel, customID string) string {
	return s.Interact(channel, Object{"type": pressInteraction, "data": Object{"custom_id": customID}})
}

// Interact sends an interaction of User's with any fields, which replace the usual ones.
func (s *Server) Interact(channel string, fields Object) (id string) {
	s.change(func() {
		id = s.newID()
		event := s.inChannel(channel, Object{"id": id, "token": "once", "locale": "en-US"})
		if isDM(channel) {
			event["user"] = person
		}
		maps.Copy(event, fields)
		s.dispatch("INTERACTION_CREATE", event)
	})
	return id
}

// Type shows User as typing.
func (s *Server) Type(channel string) {
	s.change(func() { s.dispatch("TYPING_START", s.inChannel(channel, Object{"user_id": User})) })
}

// Rewrite has User edit a message.
func (s *Server) Rewrite(channel, id, text string) {
	edit := Object{"id": id, "author": person, "content": text, "edited_timestamp": time.Now().Format(time.RFC3339)}
	s.change(func() { s.dispatch("MESSAGE_UPDATE", s.inChannel(channel, edit)) })
}

// SetRoles replaces everyone's roles. The bot is not told.
func (s *Server) SetRoles(roles ...string) { s.change(func() { s.roles = roles }) }

// Leave has someone leave the server. The bot is not told.
func (s *Server) Leave(user string) { s.change(func() { s.departed = append(s.departed, user) }) }

// React has User put an emoji on a message in DM.
func (s *Server) React(id string) { s.reaction("MESSAGE_REACTION_ADD", id) }

// Unreact has User take that emoji off again.
func (s *Server) Unreact(id string) { s.reaction("MESSAGE_REACTION_REMOVE", id) }

// reaction reaches only a session that has asked for reactions in DMs.
func (s *Server) reaction(kind, id string) {
	const dmReactionsIntent = 1 << 13
	s.change(func() {
		if s.intents&dmReactionsIntent != 0 {
			s.dispatch(kind, s.inChannel(DM, Object{"user_id": User, "message_id": id, "emoji": Object{"id": nil, "name": "👍"}}))
		}
	})
}

// IDAt returns the lowest ID of a given time.
func IDAt(t time.Time) string { return strconv.FormatInt(idAt(t), 10) }

func idAt(t time.Time) int64 {
	const timeShift = 22
	epoch := time.Date(2015, time.January, 1, 0, 0, 0, 0, time.UTC)
	return t.Sub(epoch).Milliseconds() << timeShift
}

func (s *Server) newID() string {
	s.lastID = max(s.lastID+1, idAt(time.Now()))
	return strconv.FormatInt(s.lastID, 10)
}

func isDM(channel string) bool { return strings.HasPrefix(channel, dmPrefix) }

// inChannel returns a copy of an event with what the gateway says about its place.
func (s *Server) inChannel(channel string, event Object) Object {
	event = maps.Clone(event)
	event["channel_id"] = channel
	if !isDM(channel) {
		event["guild_id"] = Guild
		event["member"] = Object{"user": person, "roles": s.roles}
	}
	return event
}

func (s *Server) create(channel string, fields Object) Object {
	m := Object{"id": s.newID(), "channel_id": channel, "type": 0, "content": "", "author": person}
	maps.Copy(m, fields)
	s.history[channel] = append(s.history[channel], m)
	s.dispatch("MESSAGE_CREATE", s.inChannel(channel, m))
	return m
}

// Attachment hosts a file and returns an entry for a message's "attachments".
func (s *Server) Attachment(name, contentType, content string) Object {
	s.change(func() { s.files[name] = content })
	return Object{"id": name, "filename": name, "content_type": contentType, "size": len(content), "url": s.URL + "/files/" + name}
}
