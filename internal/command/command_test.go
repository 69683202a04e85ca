package command

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"lull/internal/notice"
	"lull/store"
)

func TestParse(t *testing.T) {
	for text, want := range map[string]string{
		"/help":                 "help()",
		" /HELP \n":             "help()",
		"/remind  20m  tea ":    "remind(20m  tea)",
		"/prompt\nOne.\nTwo.":   "prompt(One.\nTwo.)",
		"/reminders\u00a07":     "reminders(7)",
		"":                      "",
		"/":                     "",
		"help":                  "",
		"/ help":                "",
		"/helpful":              "",
		"say /help":             "",
		"/etc/hosts is missing": "",
	} {
		command, got := Parse(text)
		if command != nil {
			got = command.Name + "(" + got + ")"
		}
		equal(t, text, got, want)
	}
}

func TestWhoMayUseEachCommand(t *testing.T) {
	var covered []string
	for _, c := range []struct {
		texts   string
		refused []asker
	}{
		{"/start /help /stop /retry /resend /yes /no /remind /reminders /memory /tools /model /prompt /language /timezone /usage", nil},
		{"/lists /lists+1 /listen", nil},
		{"/task /watch /reminders+1 /language+de /timezone+UTC", nil},
		{"/new /forget /model+small /model+default /prompt+Rhyme. /prompt+default /memory+1 /listen+all", []asker{guestInClub}},
		{"/invite /allow /revoke /status /reload", []asker{guest, guestInClub}},
		{"/voice", nil},
		{"/voice+on /voice+auto", []asker{guestInClub}},
	} {
		s := newScene(t)
		s.Speaks = true
		for text := range strings.FieldsSeq(c.texts) {
			covered = append(covered, text)
			for _, a := range []asker{guest, guestInClub, owner, ownerInClub} {
				refused := s.run(a, strings.ReplaceAll(text, "+", " ")).Reply.String() == notice.OwnersOnly.Text().String()
				equal(t, fmt.Sprint(text, " is refused to ", a), refused, slices.Contains(c.refused, a))
			}
		}
	}
	for _, c := range table() {
		equal(t, "this test covers /"+c.Name, slices.Contains(covered, "/"+c.Name), true)
	}
}

func TestHelpListsWhatTheMenuOffersToTheAsker(t *testing.T) {
	s := newScene(t)
	forGuest, forOwner := s.run(guest, "/help").Reply.String(), s.run(owner, "/help").Reply.String()
	equal(t, "entries", len(Menu()), len(table()))
	for _, entry := range Menu() {
		line := "/" + entry.Name + ": " + entry.Description
		equal(t, line+" is described", entry.Description != "", true)
		equal(t, line+" is shown to an owner", strings.Contains(forOwner, line), true)
		equal(t, line+" is shown to a guest", strings.Contains(forGuest, line), !entry.OwnersOnly)
	}
}

func (s *scene) members() string {
	var all []string
	s.do(func(tx *store.Tx) {
		for _, m := range tx.Members.List(s.account) {
			all = append(all, m.Person)
		}
	})
	return strings.Join(all, " ")
}

func (s *scene) invite() (code string) {
	_, code, _ = strings.Cut(s.run(owner, "/invite").Reply.String(), "link/")
	return code
}

func TestAnInvitationLetsOnePersonIn(t *testing.T) {
	s := newScene(t)
	greeting := notice.Greeting.Text()
	code := s.invite()
	s.says(ownerInClub, "/start "+code, greeting)
	s.says(guestInClub, "/start "+strings.ToLower(code), notice.NowGuest.Text(), greeting)
	s.says(otherInClub, "/start "+code, greeting)

	code = s.invite()
	s.says(owner, "/revoke "+strings.ToLower(code), notice.Revoked.Text())
	s.says(otherInClub, "/start "+code, greeting)
	equal(t, "members", s.members(), "ann")

	s.do(func(tx *store.Tx) { code = tx.Members.PairingCode(s.account) })
	s.says(otherInClub, "/start "+code, notice.NowOwner.Text(), greeting)
	s.says(owner, "/revoke bob", notice.NotAGuest.Text())
}

func TestSecretsStayOutOfAGroup(t *testing.T) {
	s := newScene(t)
	s.Reload = func() ([]string, error) { return nil, errors.New("token = 123") }
	for text, secret := range map[string]string{"/invite": "/start ", "/reload": "token = 123"} {
		outcome := s.run(ownerInClub, text)
		equal(t, text, outcome.Reply.String(), notice.SentInPrivate.Text().String())
		equal(t, text+" is answered in private", strings.Contains(outcome.Private.String(), secret), true)
	}
}

func TestAllowAndRevokeAPerson(t *testing.T) {
	s := newScene(t)
	s.do(func(tx *store.Tx) { tx.Members.Knock(s.account, store.Knock{ID: "42", Name: "Cat"}) })
	s.says(owner, "/allow", notice.AllowHelp.Text(), notice.Knocked.Text(), notice.KnockedPerson.With("Cat", "42"))
	for _, other := range []string{"everyone", "Cat", "@cat42", "+4912345", "<@42>", "t.me/42", "42 43", strings.Repeat("4", 65)} {
		s.says(owner, "/allow "+other, notice.NotAnID.Text())
	}
	s.says(owner, "/allow `42`.", notice.Allowed.With("Cat", "42"))
	s.mentions(owner, "/allow 42", "already")
	s.says(owner, "/revoke", notice.GuestList.Text(), notice.Verbatim("42: Cat"))

	cat := asker{"42", "42"}
	s.mentions(cat, "/remind 20m tea", "is set")
	s.says(owner, "/revoke 42", notice.Revoked.Text())
	s.says(owner, "/revoke 42", notice.NotAGuest.Text())
	s.says(cat, "/reminders", notice.NoReminders.Text())
	equal(t, "members", s.members(), "")
}

func TestAllowAndRevokeAGroup(t *testing.T) {
	s := newScene(t)
	inThread := asker{"olga", "thread"}
	s.do(func(tx *store.Tx) { tx.Conversations.Visit(s.account, inThread.place(), store.Place{Parent: "club"}) })
	s.run(inThread, "/allow")
	equal(t, "members", s.members(), "club")
	s.says(inThread, "/revoke", notice.Revoked.Text())
	s.says(inThread, "/revoke", notice.NoGuests.Text())

	s.run(ownerInClub, "/allow")
	s.do(func(tx *store.Tx) { tx.Conversations.Move(s.account, "club", "moved") })
	s.says(asker{"olga", "moved"}, "/revoke", notice.Revoked.Text())
	equal(t, "members after a move", s.members(), "")
}

func TestStatusAndReload(t *testing.T) {
	s := newScene(t)
	s.write(guest)
	s.mentions(owner, "/status", "All is well.\nWaiting messages: 1\n")

	s.says(owner, "/reload", notice.NoReload.Text())
	var needRestart []string
	s.Reload = func() ([]string, error) { return needRestart, nil }
	s.says(owner, "/reload", notice.Reloaded.Text())
	needRestart = []string{"a", "b"}
	s.says(owner, "/reload", notice.Reloaded.Text(), notice.NeedsRestart.With("a, b"))
}
