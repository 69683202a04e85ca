package store

import "lull/bot/contract"

// Find returns the ID of a chat's conversation, or 0.
func (tx Conversations) Find(account int64, chat contract.Chat) (id int64) {
	tx.query(`SELECT id FROM conversations WHERE account = ? AND chat = ? AND topic = ?`, account, chat.ID, chat.Topic).one(&id)
	return id
}

// Open is Find, but creates what it does not find.
func (tx Conversations) Open(account int64, chat contract.Chat) int64 {
	if id := tx.Find(account, chat); id != 0 {
		return id
	}
	return tx.insert(`INSERT INTO conversations (account, chat, topic, is_group) VALUES (?, ?, ?, ?)`, account, chat.ID, chat.Topic, chat.Group)
}

// SetModel records a conversation's choice of model. Empty means the configured one.
func (tx Conversations) SetModel(conversation int64, model string) {
	tx.exec(`UPDATE conversations SET model = ? WHERE id = ?`, model, conversation)
}

// SetPrompt records a conversation's own instructions.
func (tx Conversations) SetPrompt(conversation int64, prompt string) {
	tx.exec(`UPDATE conversations SET prompt = ? WHERE id = ?`, prompt, conversation)
}

// Voice says which of a conversation's answers are also spoken.
type Voice string

// The choices.
const (
	VoiceAuto Voice = "" // those to a voice note
	VoiceOn   Voice = "on"
	VoiceOff  Voice = "off"
)

// Voice returns a conversation's choice.
func (tx Conversations) Voice(conversation int64) (voice Voice) {
	tx.query(`SELECT voice FROM conversations WHERE id = ?`, conversation).one(&voice)
	return voice
}

// SetVoice records a conversation's choice.
func (tx Conversations) SetVoice(conversation int64, voice Voice) {
	tx.exec(`UPDATE conversations SET voice = ? WHERE id = ?`, string(voice), conversation)
}

// Place is what is known of where a conversation happens.
type Place struct {
	Title   string // a group's title, or a person's name
	Opening string // a thread's first message
	Parent  string // the ID of the chat that a thread belongs to
	Person  string // who spoke to lull last

	TitleAuthor      string
	OpeningAuthor    string
	OpeningForwarded bool

	// Visit ignores these.
	Chat    contract.Chat
	BotName string
	Model   string // the conversation's choice
	Prompt  string // the conversation's own instructions, or else its parent's
}

// Visit is Open, and also records those parts of a place that are given and have changed.
func (tx Conversations) Visit(account int64, chat contract.Chat, p Place) (conversation int64) {
	conversation = tx.Open(account, chat)
	tx.exec(`UPDATE conversations SET title = iif(?2 = '', title, ?2), title_author = iif(?2 = '', title_author, ?3), parent = iif(?4 = '', parent, ?4), person = ?5
		WHERE id = ?1 AND (?2 NOT IN ('', title) OR ?3 NOT IN ('', title_author) OR ?4 NOT IN ('', parent) OR ?5 != person)`,
		conversation, p.Title, p.TitleAuthor, p.Parent, p.Person)
	if p.Opening != "" {
		tx.exec(`UPDATE conversations SET (opening, opening_author, opening_is_forward) = (?2, ?3, ?4)
			WHERE id = ?1 AND (opening, opening_author, opening_is_forward) != (?2, ?3, ?4)`, conversation, p.Opening, p.OpeningAuthor, p.OpeningForwarded)
	}
	return conversation
}

// Place returns what is known of a conversation's place.
func (tx Conversations) Place(conversation int64) (p Place) {
	tx.query(`SELECT chat, topic, is_group, title, title_author, opening, opening_author, opening_is_forward, parent, person, model,
			(SELECT name FROM accounts WHERE id = c.account) AS bot,
			coalesce(nullif(prompt, ''), (SELECT prompt FROM conversations WHERE account = c.account AND chat = c.parent AND topic = ''), '') AS prompt
		FROM conversations AS c WHERE id = ?`, conversation).
		one(&p.Chat.ID, &p.Chat.Topic, &p.Chat.Group, &p.Title, &p.TitleAuthor,
			&p.Opening, &p.OpeningAuthor, &p.OpeningForwarded, &p.Parent, &p.Person, &p.Model, &p.BotName, &p.Prompt)
	return p
}
