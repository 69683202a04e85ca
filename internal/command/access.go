package command

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unicode"

	"lull/bot/contract"
	"lull/internal/notice"
	"lull/store"
)

// start redeems a code in a group, since its members may have no access of their own. An owner can try a link without using it up.
func start(r Request) Outcome {
	if r.Argument != "" && r.Chat.Group && !r.Owner {
		if welcome := Redeem(r.Tx, r.Account, r.Message, r.Argument); welcome != nil {
			return say(welcome)
		}
	}
	return say(notice.Greeting.Text())
}

// Redeem makes a member of a message's author, and returns the welcome. That is nil if the code is not valid.
func Redeem(tx *store.Tx, account int64, m contract.Message, code string) notice.Text {
	member, valid := tx.Members.Redeem(account, strings.ToUpper(code), m.Author, m.AuthorName)
	switch {
	case !valid:
		return nil
	case member.Owner:
		return notice.NowOwner.Text().Then(notice.Greeting.Text())
	}
	return notice.NowGuest.Text().Then(notice.Greeting.Text())
}

func invite(r Request) Outcome {
	const day = 24 * time.Hour
	code := r.Tx.Members.Invite(r.Account)
	text := notice.Invitation.With(int(store.InviteLifetime / day)).Then(notice.Verbatim("/start " + code))
	if link := r.StartLink(code); link != "" {
		text = text.Then(notice.InvitationLink.With(link))
	}
	return r.confide(text)
}

func allow(r Request) Outcome {
	id, name := r.givenID(), ""
	switch {
	case id == "" && !r.Chat.Group:
		return say(notice.AllowHelp.Text().Then(knocks(r.Tx, r.Account)))
	case id == "":
		place := r.Tx.Conversations.Place(r.Conversation)
		id, name = cmp.Or(place.Parent, r.Chat.ID), place.Title
	case !isID(id):
		return say(notice.NotAnID.Text())
	}
	knocked := r.Tx.Members.Knocks(r.Account)
	if i := slices.IndexFunc(knocked, func(k store.Knock) bool { return k.ID == id }); i >= 0 {
		name = knocked[i].Name
	}
	if !r.Tx.Members.Admit(r.Account, id, name) {
		return say(notice.AlreadyAllowed.With(cmp.Or(name, id)))
	}
	return say(notice.Allowed.With(cmp.Or(name, id), id))
}

// givenID is the argument, without the punctuation that comes along when an ID is copied.
func (r Request) givenID() string {
	return cmp.Or(strings.Trim(r.Argument, ".,:;\"'`"), r.Argument)
}

// isID refuses what people are likely to give instead, since it would let nobody in: a name, a handle, a phone number, a link or "everyone".
func isID(text string) bool {
	const longest = 64
	foreign := func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("@</,+", r) }
	return len(text) <= longest && strings.ContainsFunc(text, unicode.IsDigit) && !strings.ContainsFunc(text, foreign)
}

func knocks(tx *store.Tx, account int64) (list notice.Text) {
	for _, k := range tx.Members.Knocks(account) {
		sentence := notice.KnockedPerson
		if k.Group {
			sentence = notice.KnockedGroup
		}
		list = list.Then(sentence.With(cmp.Or(k.Name, "?"), k.ID))
	}
	if list == nil {
		return nil
	}
	return notice.Knocked.Text().Then(list)
}

func revoke(r Request) Outcome {
	id, members := r.givenID(), r.Tx.Members
	switch {
	case id == "" && !r.Chat.Group:
		return say(guests(r.Tx, r.Account))
	case id == "": // it undoes a bare /allow, also one from before the group's ID changed
		id = cmp.Or(r.Tx.Conversations.Place(r.Conversation).Parent, r.Chat.ID)
		revoked := members.Revoke(r.Account, id)
		revokedFormer := members.Revoke(r.Account, r.Tx.Conversations.FormerChat(r.Account, id))
		if !revoked && !revokedFormer {
			return say(guests(r.Tx, r.Account))
		}
	case members.Revoke(r.Account, id):
	case members.Revoke(r.Account, strings.ToUpper(id)): // a code
	default:
		return say(notice.NotAGuest.Text())
	}
	r.Tx.Reminders.DropAll(r.Account, id)
	return say(notice.Revoked.Text())
}

func guests(tx *store.Tx, account int64) (list notice.Text) {
	for _, member := range tx.Members.List(account) {
		if !member.Owner {
			name := cmp.Or(tx.People.Get(account, member.Person).Name, member.Name)
			list = list.Then(notice.Verbatim(member.Person + ": " + name))
		}
	}
	if list == nil {
		return notice.NoGuests.Text()
	}
	return notice.GuestList.Text().Then(list)
}
