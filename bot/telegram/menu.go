package telegram

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"time"

	tgbotapi "github.com/go-telegram-bot-api/telegram-bot-api/v5"

	"lull/bot"
	"lull/bot/failure"
	"lull/internal/clip"
	"lull/internal/notice"
	"lull/internal/pause"
)

const (
	maxDescription = 256 // the most characters that Telegram takes for a command's description
	menuRetryWait  = 5 * time.Minute
)

// menu is the list of commands that Telegram shows to the speakers of one language.
type menu struct {
	language string // empty for all who have no menu of their own
	commands string // as JSON; empty if the language needs no menu of its own
}

// buildMenus returns the English menu, which is the default, and then one for each other language.
func buildMenus() []menu {
	english := encodeCommands(notice.English)
	menus := []menu{{commands: english}}
	for _, language := range notice.Languages {
		if language.Code == notice.English {
			continue
		}
		commands := encodeCommands(language.Code)
		if commands == english {
			commands = ""
		}
		menus = append(menus, menu{language: language.Code, commands: commands})
	}
	return menus
}

func encodeCommands(language string) string {
	descriptions := notice.MenuIn(language)
	var commands []tgbotapi.BotCommand
	for _, command := range bot.Commands() {
		description := cmp.Or(descriptions[command.Name], command.Description)
		commands = append(commands, tgbotapi.BotCommand{
			Command:     command.Name,
			Description: clip.Chars(description, maxDescription),
		})
	}
	encoded, _ := json.Marshal(commands) // strings always encode
	return string(encoded)
}

// cursor records that Telegram has this menu.
func (m menu) cursor() bot.Cursor {
	cursor := bot.Cursor{Name: "menu " + cmp.Or(m.language, "default")}
	if m.commands != "" {
		cursor.Position = fmt.Sprintf("%x", sha256.Sum256([]byte(m.commands)))
	}
	return cursor
}

// keepSettingMenus tries until the menus are set, Telegram refuses them or ctx ends.
func (p *Platform) keepSettingMenus(ctx context.Context, inbox bot.Inbox) {
	for !p.menusSettled {
		err := p.setMenus(ctx, buildMenus(), inbox)
		if err == nil {
			p.menusSettled = true
			return
		}
		cause := failure.From(err, failure.Retryable)
		if cause.Class == failure.Permanent {
			p.menusSettled = true
			p.log.Warn("could not set the Telegram command menu; typed commands still work", "error", err)
			return
		}
		if !pause.Sleep(ctx, cmp.Or(cause.RetryAfter, menuRetryWait)) {
			return
		}
	}
}

// setMenus sets those that differ from what it set last, up to the first failure.
func (p *Platform) setMenus(ctx context.Context, menus []menu, inbox bot.Inbox) error {
	digests, err := inbox.Cursors()
	if err != nil {
		return err
	}
	var done []bot.Event
	for _, m := range menus {
		cursor := m.cursor()
		if digests[cursor.Name] == cursor.Position {
			continue
		}
		err = p.setMenu(ctx, m)
		if err != nil {
			break
		}
		done = append(done, cursor)
	}
	if len(done) > 0 {
		_ = inbox.Receive(done...) // failing that, the next start sets them again
	}
	return err
}

func (p *Platform) setMenu(ctx context.Context, m menu) error {
	method := "setMyCommands"
	if m.commands == "" {
		method = "deleteMyCommands"
	}
	params := tgbotapi.Params{}
	params.AddNonEmpty("commands", m.commands)
	params.AddNonEmpty("language_code", m.language)
	_, err := query[bool](ctx, p, method, params)
	return err
}
