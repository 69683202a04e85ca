package conformance

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"lull/bot"
)

func checkSharedFile(t *testing.T, h Harness) {
	members, inbox := need[Members](t, h), &Inbox{}
	Listen(t, h.Platform(), inbox)
	members.ShareInGroup("notes.txt", []byte("oat milk"))
	m := inbox.Messages(t, 1)[0]
	if m.Addressed || !m.Chat.Group || len(m.Files) != 1 {
		t.Fatalf("got %+v, want a group's message with one file, and not for the bot", m)
	}
	content, err := Download(t, need[bot.Streamer](t, h.Platform()), m.Files[0], 100)
	if err != nil || string(content) != "oat milk" {
		t.Errorf("the file holds %q, %v", content, err)
	}
}

func checkListener(t *testing.T, h Harness) {
	listener, members := need[bot.Listener](t, h.Platform()), need[Members](t, h)
	group := openGroup(t, h).Chat
	if !listener.HearsAll(t.Context(), group) {
		t.Error("HearsAll is false though nothing is withheld")
	}
	members.WithholdTalk()
	if listener.HearsAll(t.Context(), group) {
		t.Error("HearsAll is true though talk is withheld")
	}
}

func checkDoorkeeper(t *testing.T, h Harness) {
	doorkeeper, members := need[bot.Doorkeeper](t, h.Platform()), need[Members](t, h)
	said := openGroup(t, h)
	for _, want := range []bool{true, false} {
		if got, err := doorkeeper.IsMember(t.Context(), said.Chat, said.Author); got != want || err != nil {
			t.Errorf("IsMember returned %t, %v; want %t", got, err, want)
		}
		members.LeaveGroup()
	}
}

func checkPing(t *testing.T, h Harness) {
	pings, remote := need[Pings](t, h), need[Remote](t, h)
	asked := openGroup(t, h)
	private := bot.Chat{ID: h.Platform().PrivateChat(asked.Author)}
	const short = "the raid starts, <@999>"
	full := strings.Repeat("word ", remote.MaxLength())[:remote.MaxLength()-1] + "."
	person := []string{asked.Author}
	var known []string
	for n, c := range []struct {
		out  bot.Outgoing
		want []string
	}{
		{bot.Outgoing{Part: bot.Part{Text: short}, Chat: asked.Chat, Ping: asked.Author}, person},
		{bot.Outgoing{Part: bot.Part{Text: short}, Chat: asked.Chat, Ping: asked.Author, Plain: true}, person},
		{bot.Outgoing{Part: bot.Part{Text: full}, Chat: asked.Chat, Ping: asked.Author}, person},
		{bot.Outgoing{Part: bot.Part{Text: short}, Chat: asked.Chat}, nil},
		{bot.Outgoing{Part: bot.Part{Text: short}, Chat: private, Ping: asked.Author}, nil},
	} {
		c.out.Key, c.out.PingName = fmt.Sprint("ping", n), asked.AuthorName
		id := send(t, h, c.out)
		if got := pings.Notified(id); !slices.Equal(got, c.want) {
			t.Errorf("message %d notifies %q, want %q", n, got, c.want)
		}
		if posts := h.Posts(); len(posts) != n+1 || !strings.HasSuffix(posts[n], c.out.Text) {
			t.Fatalf("message %d is not one post with all its text: %q", n, posts)
		}
		if finder, finds := h.Platform().(bot.Finder); finds {
			if found, err := finder.Find(t.Context(), c.out, asked.ID, known); found != id {
				t.Errorf("message %d: Find returned %q, %v; want %q", n, found, err, id)
			}
		}
		known = append(known, id)
	}
}

// openGroup returns a message that a person has sent the bot in a group.
func openGroup(t *testing.T, h Harness) bot.Message {
	t.Helper()
	groups, inbox := need[Groups](t, h), &Inbox{}
	Listen(t, h.Platform(), inbox)
	groups.SayInGroup("hello", true)
	return inbox.Messages(t, 1)[0]
}
