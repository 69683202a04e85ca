package bot_test

import (
	"cmp"
	"context"
	"io"
	"slices"
	"strings"
	"time"

	"lull/bot"
)

// platform is the service as one process sees it, with the optional interfaces that are switched on.
func (s *service) platform(p *process) bot.Platform {
	c := client{s, p}
	f, r, e := finder{c}, remover{c}, editor{c}
	switch {
	case s.tellsRoles:
		return scoper{c}
	case s.bare:
		return struct{ bot.Platform }{c}
	case s.canFind && s.canRemove && s.canEdit:
		return struct {
			client
			bot.Finder
			bot.Remover
			bot.Editor
		}{c, f, r, e}
	case s.canFind && s.canRemove:
		return struct {
			client
			bot.Finder
			bot.Remover
		}{c, f, r}
	case s.canRemove && s.canEdit:
		return struct {
			client
			bot.Remover
			bot.Editor
		}{c, r, e}
	case s.canEdit:
		panic("a service that can edit must be able to remove")
	case s.canFind:
		return f
	case s.canRemove:
		return r
	}
	return c
}

// client is one process's connection to a service. A dead process's client has no effect on it.
type client struct {
	*service
	process *process
}

func (c client) Identity() bot.Identity         { return bot.Identity{Platform: c.name, Bot: "1"} }
func (c client) PrivateChat(user string) string { return user }
func (c client) BotName() string                { return "Lull" }
func (c client) StartLink(code string) string   { return "https://chat.example/" + code }

// Render makes a part of each paragraph, and undoes the escaping of notices.
func (c client) Render(markdown string) (parts []bot.Part) {
	if c.onRender != nil {
		c.onRender()
	}
	for text := range strings.SplitSeq(strings.ReplaceAll(markdown, `\`, ""), "\n\n") {
		for piece := range slices.Chunk([]byte(text), cmp.Or(c.longest, len(text)+1)) {
			parts = append(parts, bot.Part{Text: string(piece), Format: "fancy"})
		}
	}
	return parts
}

func (c client) Listen(ctx context.Context, inbox bot.Inbox) error {
	if c.onListen != nil {
		if err := c.onListen(); err != nil {
			return err
		}
	}
	inbox.Connected()
	for {
		var batch []bot.Event
		c.locked(func() { batch = slices.Clone(c.queue) })
		if len(batch) > 0 {
			if err := inbox.Receive(batch...); err != nil {
				return err
			}
			for _, event := range batch {
				if c.onStored != nil {
					c.onStored(event)
				}
			}
			if c.process.dead.Load() {
				return errOffline
			}
			c.locked(func() { c.queue = c.queue[len(batch):] })
		}
		select {
		case <-c.arrivals:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// request has a crash point on each side of its effect, which runs with the service locked.
func (c client) request(ctx context.Context, effect func(late bool) verdict) error {
	late := c.process.thaw(ctx)
	if !c.process.survives() {
		return errOffline
	}
	var v verdict
	c.locked(func() { v = effect(late) })
	c.process.survives()
	if !pause(ctx, v.takes) {
		return ctx.Err()
	}
	return v.err
}

func (c client) Send(ctx context.Context, out bot.Outgoing) (string, error) {
	var id string
	err := c.request(ctx, func(late bool) (v verdict) {
		c.tries++
		if c.onSend != nil {
			v = c.onSend(c.tries, out)
		}
		if v.takesEffect() {
			id = c.accept(post{Outgoing: out, at: time.Now(), late: late})
		}
		return v
	})
	if err != nil {
		return "", err
	}
	return id, nil
}

func (c client) Pace(chat bot.Chat) (wait time.Duration) {
	c.locked(func() {
		wait = max(time.Until(c.nextInChat[chat.ID]), time.Until(c.nextOverall), 0)
		if wait == 0 && !c.process.dead.Load() {
			c.nextInChat[chat.ID], c.nextOverall = time.Now().Add(c.chatPace), time.Now().Add(c.overallPace)
		}
	})
	return wait
}

func (c client) Typing(_ context.Context, chat bot.Chat) (time.Duration, error) {
	c.locked(func() {
		c.typings++
		c.typedIn[chat.ID] = append(c.typedIn[chat.ID], time.Now())
	})
	return 4 * time.Second, nil
}

func (c client) Draft(_ context.Context, _ bot.Chat, markdown string) error {
	c.locked(func() { c.drafts = append(c.drafts, markdown) })
	return nil
}

func (c client) Discarded(ctx context.Context, chat bot.Chat) { _ = c.Draft(ctx, chat, "") }

func (c client) Stream(ctx context.Context, file bot.File, limit int64, w io.Writer) error {
	var takes time.Duration
	c.locked(func() {
		c.fetches++
		takes = c.fetchTakes
	})
	if !pause(ctx, takes) {
		return ctx.Err()
	}
	if c.onFetch != nil {
		if err := c.onFetch(); err != nil {
			return err
		}
	}
	content, ok := c.files[file.Ref]
	switch {
	case !ok:
		return errRefused
	case int64(len(content)) > limit:
		return bot.ErrTooLarge
	}
	_, err := io.WriteString(w, content)
	return err
}

// finder is a client of a service whose history can be read.
type finder struct{ client }

func (c finder) Find(_ context.Context, out bot.Outgoing, _ string, known []string) (string, error) {
	for _, p := range c.shownIn(out.Chat.ID) {
		if p.Text == out.Text && !slices.Contains(known, p.id) {
			return p.id, nil
		}
	}
	return "", nil
}

type remover struct{ client }

func (c remover) Remove(ctx context.Context, _ bot.Chat, id string) error {
	return c.request(ctx, func(bool) (v verdict) {
		c.removals++
		if c.onRemove != nil {
			v = c.onRemove(c.removals, id)
		}
		if v.takesEffect() {
			c.remove(id)
		}
		return v
	})
}

type editor struct{ client }

func (c editor) Edit(ctx context.Context, id string, out bot.Outgoing) error {
	return c.request(ctx, func(bool) (v verdict) {
		c.editings++
		if c.onEdit != nil {
			v = c.onEdit(c.editings, out)
		}
		if v.takesEffect() {
			gone := c.edit(id, out)
			v.err = cmp.Or(v.err, gone)
		}
		return v
	})
}
