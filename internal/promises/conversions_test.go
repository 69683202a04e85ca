package promises

import (
	"database/sql"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"lull/bot/contract"
	"lull/internal/prompt"
	"lull/internal/tool"
	"lull/internal/tool/builtin"
	"lull/store"
)

// These tests follow single rows of the earlier formats through the migration to format 3.

// withFile runs plain SQL on a file, and does not migrate it.
func withFile(t *testing.T, path string, use func(*sql.DB)) {
	db, err := sql.Open("sqlite", path)
	must(t, err)
	use(db)
	must(t, db.Close())
}

func migrate(t *testing.T, path string) *store.Store {
	db, err := store.Open(path, store.Options{Now: func() time.Time { return afterTheCrash }})
	must(t, err)
	t.Cleanup(func() { must(t, db.Close()) })
	return db
}

// openWith migrates a copy of the fixture, after a statement in its own format has added what it lacks.
func (f fixture) openWith(t *testing.T, statement string, args ...any) *store.Store {
	path := f.copy(t)
	withFile(t, path, func(db *sql.DB) {
		result, err := db.Exec(statement, args...)
		must(t, err)
		changed, err := result.RowsAffected()
		must(t, err)
		equal(t, "rows changed in the old format", changed, 1)
	})
	return migrate(t, path)
}

func (f fixture) openAfterTheCrash(t *testing.T) *store.Store { return migrate(t, f.copy(t)) }

func TestOldMessagesGetTheirOrigin(t *testing.T) {
	eachFixture(t, func(t *testing.T, f fixture) {
		must(t, f.openAfterTheCrash(t).View(func(tx *store.Tx) {
			var found []string
			for _, m := range tx.History.Past(private(tx, "past"), contract.Message{}, 10) {
				found = append(found, fmt.Sprint(m.Text, " ", m.Origin, " ", len(m.FileTexts)))
			}
			equal(t, "history", strings.Join(found, ", "),
				"#past-answer model 0, #past-question person 1, #summarised-answer model 0, #summarised-question person 0")
		}))
	})
}

const (
	oldDocument  = "[file \"notes.txt\"]\n\"printed\" \\ é\n[end of file]"
	oldVoiceNote = "[voice note] spoken"
)

func TestOldFileTextsGetTheirOrigin(t *testing.T) {
	for _, c := range []struct {
		name, text string
		foreign    bool
		searchable map[string]bool
	}{
		{"document", oldDocument, true, map[string]bool{"printed": false}},
		{"voice note", oldVoiceNote, false, map[string]bool{"spoken": true}},
		{"picture", "[a picture]", false, map[string]bool{"picture": false}},
		{"picture and document", "[a picture]\n" + oldDocument, true, map[string]bool{"printed": false}},
		{"voice note and document", oldVoiceNote + "\n" + oldDocument, true, map[string]bool{"spoken": true, "printed": false}},
		{"document that looks spoken", "[file \"a\"]\n[voice note] printed\n[end of file]", true, map[string]bool{"printed": false}},
	} {
		eachFixture(t, func(t *testing.T, f fixture) {
			db := f.openWith(t, `UPDATE messages SET file_text = ? WHERE file_text = '#past-file'`, c.text)
			scope := builtin.Scope{Store: db, Zone: time.UTC}
			must(t, db.View(func(tx *store.Tx) {
				scope.Conversation = private(tx, "past")
				memory := tx.History.Recall(scope.Conversation, 10_000)
				var texts []string
				for _, piece := range memory.History[0].FileTexts {
					texts = append(texts, piece.Text)
				}
				equal(t, c.name, strings.Join(texts, "\n"), c.text)
				equal(t, c.name+" is foreign", holdsForeignText(memory), c.foreign)
			}))
			for word, want := range c.searchable {
				equal(t, c.name+": a search finds "+word, searchFinds(t, scope, word), want)
			}
		})
	}
}

func searchFinds(t *testing.T, scope builtin.Scope, word string) bool {
	offered := scope.Offer(t.Context(), &tool.Kit{Memory: true})
	search := offered[slices.IndexFunc(offered, func(t tool.Tool) bool { return t.Name == "search_history" })]
	result, err := search.Run(t.Context(), tool.Call{Arguments: `{"query":"` + word + `"}`, MaxResult: 1000})
	must(t, err)
	return strings.Contains(result.Text, word)
}

func TestOldReadingsGetTheirOrigin(t *testing.T) {
	for text, origin := range map[string]contract.Origin{
		oldDocument:                         contract.FromDocument,
		"[file \"a\"]\n" + oldVoiceNote:     contract.FromDocument,
		oldVoiceNote:                        contract.FromPerson,
		oldVoiceNote + " [file \"quoted\"]": contract.FromPerson,
		"[a picture]":                       contract.FromLull,
	} {
		db := format2.openWith(t, `UPDATE readings SET text = ? WHERE text = '#journal-reading'`, text)
		must(t, db.View(func(tx *store.Tx) {
			reading := tx.History.Recall(private(tx, "journal"), 10_000).Readings[0]
			equal(t, "reading", reading.Piece, contract.Piece{Origin: origin, Text: text})
		}))
	}
}

func TestOldCallsGetTheirOrigin(t *testing.T) {
	must(t, format2.openAfterTheCrash(t).View(func(tx *store.Tx) {
		memory := tx.History.Recall(private(tx, "journal"), 10_000)
		var found []string
		for _, c := range memory.Calls {
			found = append(found, fmt.Sprint(c.Tool, " ", c.Origin))
		}
		equal(t, "calls", strings.Join(found, ", "), "look web, look web, lamp tool, lamp tool")
		equal(t, "the page is still foreign", holdsForeignText(memory), true)
	}))
}

// sendAll empties a private chat's outbox, and returns the marks and roles of its parts.
func sendAll(tx *store.Tx, person string) string {
	var found []string
	conversation := private(tx, person)
	for send := tx.Sends.Claim(conversation); send != nil; send = tx.Sends.Claim(conversation) {
		found = append(found, fmt.Sprint(send.Text, " ", send.Role))
		tx.Sends.Sent(send, "id")
	}
	return strings.Join(found, ", ")
}

func TestOldPartsGetTheirRole(t *testing.T) {
	must(t, format2.openAfterTheCrash(t).Update(func(tx *store.Tx) {
		for person, want := range map[string]string{
			"sending":   "#arrived-part answer, #second-part answer, #third-part answer",
			"dead-send": "#apology apology",
			"owner":     "#alert alert",
			"stranger":  "#refusal refusal",
			"late":      "#late-notice late",
			"reminded":  "#ringing reminder",
			"unasked":   "#unasked-may-i question",
		} {
			equal(t, person, sendAll(tx, person), want)
		}
	}))
}

func TestStopStillDropsAnOldPostscriptButNoOtherNotice(t *testing.T) {
	for _, c := range []struct{ follows, part, afterStop string }{
		{"m1", "#third-part postscript", ""},
		{"", "#third-part notice", "#third-part notice"},
	} {
		eachFixture(t, func(t *testing.T, f fixture) {
			const makeNotice = `UPDATE outbox SET is_notice = 1, follows = ? WHERE text = '#third-part'`
			must(t, f.openWith(t, makeNotice, c.follows).Update(func(tx *store.Tx) {
				equal(t, "parts", sendAll(tx, "sending"), "#arrived-part answer, #second-part answer, "+c.part)
			}))
			must(t, f.openWith(t, makeNotice, c.follows).Update(func(tx *store.Tx) {
				tx.Outbox.DropUnsent(private(tx, "sending"), "")
				equal(t, "parts after /stop", sendAll(tx, "sending"), c.afterStop)
			}))
		})
	}
}

func TestAnOldAlertIsWithdrawnWithItsLetter(t *testing.T) {
	must(t, format2.openAfterTheCrash(t).Update(func(tx *store.Tx) {
		owner := private(tx, "owner")
		equal(t, "dropping another letter", tx.Letters.Drop(2), nil)
		equal(t, "the alert waits", tx.Outbox.HasParts(owner), true)
		equal(t, "the message that it follows", tx.Sends.Claim(owner).Follows, "")
		equal(t, "replaying its letter", tx.Letters.Replay(1), nil)
		equal(t, "the alert still waits", tx.Outbox.HasParts(owner), false)
	}))
}

func TestAnOldApologyIsWithdrawnWhenItsPartArrives(t *testing.T) {
	eachFixture(t, func(t *testing.T, f fixture) {
		must(t, f.openAfterTheCrash(t).Update(func(tx *store.Tx) {
			letter, _ := tx.Letters.Get(2)
			equal(t, "the apology waits", tx.Outbox.HasParts(letter.Conversation), true)
			tx.Sends.Sent(&store.Send{Conversation: letter.Conversation, Key: letter.Content().Key}, "id")
			equal(t, "the apology still waits", tx.Outbox.HasParts(letter.Conversation), false)
		}))
	})
}

func TestAnEditDoesNotReviveAnOldSettledMessage(t *testing.T) {
	eachFixture(t, func(t *testing.T, f fixture) {
		path := f.copy(t)
		db := migrate(t, path)
		must(t, db.Update(func(tx *store.Tx) {
			edit := contract.Message{PlatformID: "command", Content: contract.Content{Text: "#edited"}}
			equal(t, "edit", tx.Messages.Edit(private(tx, "past"), edit), true)
		}))
		equal(t, "the message", rowsOf(t, path, `SELECT state || text FROM messages WHERE platform_id = 'command'`), "erased")
	})
}

func TestRenamedColumnsKeepTheirValues(t *testing.T) {
	for before, after := range map[string]string{
		`SELECT id || ':' || turn FROM messages`:                  `SELECT id || ':' || exchange FROM messages`,
		`SELECT id || ':' || turn FROM readings`:                  `SELECT id || ':' || exchange FROM readings`,
		`SELECT id || ':' || turn FROM calls`:                     `SELECT id || ':' || exchange FROM calls`,
		`SELECT key || ':' || turn FROM replies`:                  `SELECT key || ':' || exchange FROM replies`,
		`SELECT id || ':' || summary_turn FROM conversations`:     `SELECT id || ':' || summary_through FROM conversations`,
		`SELECT id || ':' || cut_turn FROM conversations`:         `SELECT id || ':' || cut_through FROM conversations`,
		`SELECT id || ':' || fence FROM conversations`:            `SELECT id || ':' || last_exchange FROM conversations`,
		`SELECT burst || ':' || due FROM timers`:                  `SELECT burst || ':' || due FROM bursts`,
		`SELECT id FROM messages WHERE state = 'settled'`:         `SELECT id FROM messages WHERE state = 'erased'`,
		`SELECT id FROM outbox WHERE role = '' AND NOT is_notice`: `SELECT id FROM outbox WHERE role = 'answer'`,
	} {
		path := format2.copy(t)
		want := rowsOf(t, path, before)
		migrate(t, path)
		equal(t, after, rowsOf(t, path, after), want)
	}
}

// rowsOf returns the sorted values of a query's one column. There must be some.
func rowsOf(t *testing.T, path, query string) (values string) {
	withFile(t, path, func(db *sql.DB) {
		must(t, db.QueryRow(`WITH found (value) AS (`+query+`) SELECT group_concat(value, ' ' ORDER BY value) FROM found`).Scan(&values))
	})
	return values
}

func holdsForeignText(memory contract.Memory) bool {
	return slices.ContainsFunc(prompt.Input{Memory: memory}.Pieces(), func(p contract.Piece) bool { return p.Origin.IsForeign() })
}
