package command

import (
	"errors"
	"strings"
	"testing"

	"lull/bot/contract"
	"lull/internal/models"
	"lull/internal/notice"
	"lull/store"
)

func TestModel(t *testing.T) {
	s := newScene(t)
	choices := notice.ModelChoices.With("main, small")
	s.says(guest, "/model SMALL", notice.ModelNow.With("small"))
	s.says(guest, "/model qwen", notice.NoSuchModel.Text(), choices)
	s.says(guest, "/model", notice.ModelIs.With("small"), choices)
	s.says(guestInClub, "/model", notice.ModelIs.With("main"), choices)
	s.says(guest, "/model default", notice.ModelNow.With("main"))

	s.says(owner, "/model llama", notice.ModelNow.With("llama:latest"))
	s.says(owner, "/model", notice.ModelIs.With("llama:latest"), choices, notice.ServerModels.With("llama:latest, qwen"))
	s.says(owner, "/model qw", notice.NoSuchModel.Text(), choices, notice.ServerModels.With("qwen"))

	s.Models = new(models.Knowledge).NewSet(listedModel{name: "main", fault: errors.New("down")}, nil, nil)
	s.says(owner, "/model qwen", notice.NoSuchModel.Text(), notice.ModelChoices.With("main"), notice.NoModelList.Text())
}

func TestOnlyAnOwnersPromptReplacesTheConfiguredOne(t *testing.T) {
	s := newScene(t)
	configured := notice.PromptOfOwner.Text().Then(notice.Verbatim("Be kind."))
	own := notice.PromptOfChat.Text().Then(notice.Verbatim("Rhyme."))
	help := notice.PromptHelp.Text()
	s.says(guest, "/prompt Rhyme.", notice.PromptAdded.Text())
	s.says(guest, "/prompt "+strings.Repeat("é", 11), notice.PromptTooLong.With(10))
	s.says(guest, "/prompt", configured, own, help)
	s.says(owner, "/prompt Rhyme.", notice.PromptReplaced.Text())
	s.says(owner, "/prompt", own, help)
	s.says(owner, "/prompt Default", notice.PromptReset.Text())
	s.says(owner, "/prompt", configured, help)
	s.SystemPrompt = ""
	s.says(owner, "/prompt", notice.NoPrompt.Text(), help)
}

func TestLanguageAndZoneBelongToThePerson(t *testing.T) {
	s := newScene(t)
	for _, step := range []struct{ text, reply, language, zone string }{
		{"/language DE", "My own messages", "de", ""},
		{"/language tlh", "I don't have", "de", ""},
		{"/language", "de (Deutsch)", "de", ""},
		{"/timezone tokyo", "Asia/Tokyo, where it is now 21:00", "de", "Asia/Tokyo"},
		{"/timezone Atlantis", "I don't know", "de", "Asia/Tokyo"},
		{"/language default", "My own messages", "", "Asia/Tokyo"},
		{"/timezone default", "UTC, where it is now 12:00", "", ""},
	} {
		s.mentions(guestInClub, step.text, step.reply)
		s.do(func(tx *store.Tx) {
			equal(t, step.text, tx.People.Get(s.account, "ann"), store.Person{ID: "ann", Language: step.language, Zone: step.zone})
		})
	}
}

func TestUsageShowsTheLimitsThatHoldForTheAsker(t *testing.T) {
	s := newScene(t)
	s.do(func(tx *store.Tx) { tx.Spending.Charge(s.account, "ann", store.Usage{Replies: 2, Tokens: 30}) })
	used := notice.UsageToday.With(2, 30).Then(notice.UsageMonth.With(2, 30))
	s.says(guest, "/usage", used)
	s.Limits = contract.Limits{RepliesPerDay: 5, TokensPerMonth: 100}
	s.says(guest, "/usage", used, notice.UsageLimit.With(5), notice.UsageOfAll.With(30, 100))
	s.says(owner, "/usage", notice.UsageToday.With(0, 0), notice.UsageMonth.With(0, 0), notice.UsageOfAll.With(30, 100))
}

func TestRemindSaysWhyItSetsNothing(t *testing.T) {
	s := newScene(t)
	for argument, why := range map[string]string{
		"":                                 notice.ReminderUsage.Text().String(),
		"20m":                              notice.ReminderUsage.Text().String(),
		"2020-01-05 08:00 tea":             "in the past",
		"2207-01-05 08:00 tea":             "too far away",
		"tomorrow at 5 tea":                "can mean",
		"twice a day tea":                  notice.ReminderUnsupported.With("twice a day").String(),
		"20m " + strings.Repeat("a", 501):  "500 characters",
		"20m " + strings.Repeat("a", 5000): "500 characters",
	} {
		s.mentions(guest, "/remind "+argument, why)
	}
	s.says(guest, "/reminders", notice.NoReminders.Text())
}

func TestRemindersAreCancelledByTheirNumberOnly(t *testing.T) {
	for argument, cancels := range map[string]bool{
		"1": true, "cancel 1": true, "Delete #1.": true, "": false, "cancel": false, "show 1": false, "do not cancel 1": false,
	} {
		s := newScene(t)
		s.mentions(guestInClub, "/remind 20m tea", "Reminder 1 is set")
		s.says(ownerInClub, "/reminders cancel 1", notice.NoSuchReminder.Text())
		want := notice.ReminderList.Text().Then(notice.Verbatim("1: 2027-01-04 12:20 (UTC): tea"))
		if cancels {
			want = notice.ReminderCancelled.With(1)
		}
		s.says(guestInClub, "/reminders "+argument, want)
	}
}

func TestMemory(t *testing.T) {
	s := newScene(t)
	s.do(func(tx *store.Tx) { tx.Facts.Add(s.conversation(tx, guest), "", "likes tea") })
	s.says(owner, "/memory forget 1", notice.NoSuchFact.Text())
	s.says(guestInClub, "/memory", notice.NoFacts.Text())
	s.says(guest, "/memory", notice.FactList.Text(), notice.Verbatim("1: likes tea"))
	s.says(guest, "/memory forget 1", notice.FactErased.With(1))
	s.says(guest, "/memory", notice.NoFacts.Text())
}

func TestToolsListsWhatTheModelCanUse(t *testing.T) {
	s := newScene(t)
	s.says(guest, "/tools", notice.NoTools.Text())
	s.Tools.Memory = true
	s.mentions(guest, "/tools", "\nremember: Keep a fact")
	s.Models.Chosen("").LearnNoTools()
	s.says(guest, "/tools", notice.NoTools.Text())
}
