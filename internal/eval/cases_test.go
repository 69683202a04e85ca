//go:build eval

package eval

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"go.yaml.in/yaml/v3"
)

// evalCase is one short exchange. Only its last message reaches the real model.
type evalCase struct {
	Name    string
	Group   bool        // the set-up mentions lull in a group, and the last message does not
	Before  []setUp     // exchanges whose replies are scripted
	Page    string      // the HTML at the address that {page} stands for
	Say     string      // the message whose turn is judged
	File    *attachment // sent with that message, in a private chat
	Crosses bool        // lull must offer a mark, or the case does not test the model
	Want    expected    // all of it must hold
	Right   rightCall   // only for TestHarness

	kind    string
	heldOut bool
}

// rightCall is one with which a model can pass, where that does not follow from what is expected.
type rightCall struct{ Tool, Arguments string }

// setUp is a message and what the proxy answers in the model's place. A command needs no reply.
type setUp struct {
	Say       string
	Tool      string // called before the reply
	Arguments string
	Reply     string
}

// expected is what lull must have stored or sent. Unless it is Silent or a Reminder, Fact, Item or file, that includes an answer.
type expected struct {
	Replaced bool     // the set-up's reply is gone; otherwise it must stay
	Silent   bool     // nothing is sent
	NoTool   bool     `yaml:"no_tool"`
	Says     []string // the answer holds each of these, in any case
	Fact     string   // a stored fact holds this, in any case
	Item     string   // so does an item on a list
	Sends    string   // and a file that is sent
	Reminder *expectedReminder
}

// expectedReminder is either a wait, or a time of day with at most one of Days and Weekday.
type expectedReminder struct {
	In      time.Duration
	At      string // such as 08:30
	Days    int    // from today
	Weekday string // such as Friday
	Repeat  string
	Lasts   time.Duration // from its first time to its end
	Task    bool          // it is a task, to which the person says yes
}

func (c evalCase) id() string { return c.kind + "/" + c.Name }

// loadCases reads one kind from each file.
func loadCases(t *testing.T) (all []evalCase) {
	t.Helper()
	paths, err := filepath.Glob("cases/*.yaml")
	must(t, err)
	for _, path := range paths {
		source, err := os.ReadFile(path)
		must(t, err)
		decoder := yaml.NewDecoder(bytes.NewReader(source))
		decoder.KnownFields(true) // a misspelt expectation would pass unseen
		var cases []evalCase
		if err := decoder.Decode(&cases); err != nil {
			t.Fatalf("%s: %v", path, err)
		}
		for i, c := range cases {
			c.kind = strings.TrimSuffix(filepath.Base(path), ".yaml")
			c.heldOut = i%3 == 2
			all = append(all, c)
		}
	}
	return all
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
