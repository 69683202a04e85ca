package outage

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"slices"

	"lull/bot/contract"
	"lull/bot/failure"
)

// Client is all that the client of a model server can do.
type Client interface {
	contract.Model
	contract.Lister
	Identity() string
}

// Model is a Client whose calls go on a Record.
type Model struct {
	Client
	identity identity
	record   *Record
}

// Watch returns a client that reports to the record. Its address tells it from a model of the same name elsewhere.
func (r *Record) Watch(client Client, address string) *Model {
	digest := sha256.Sum256([]byte(address)) // the address may hold a password
	return &Model{Client: client, identity: identity{hex.EncodeToString(digest[:8]), client.Name()}, record: r}
}

func (m *Model) is(other *Model) bool { return m.identity == other.identity }

// Sibling implements contract.Lister. The sibling is in use from then on.
func (m *Model) Sibling(name string) contract.Model {
	sibling := &Model{Client: m.Client.Sibling(name).(Client), identity: identity{m.identity.server, name}, record: m.record}
	r := m.record
	r.mu.Lock()
	defer r.mu.Unlock()
	if !slices.ContainsFunc(r.inUse, sibling.is) {
		r.inUse = append(r.inUse, sibling)
	}
	return sibling
}

// Generate implements contract.Model.
func (m *Model) Generate(ctx context.Context, prompt contract.Prompt) (contract.Answer, error) {
	progress := prompt.Progress
	prompt.Progress = func(soFar string) {
		m.record.hear(m.identity)
		if progress != nil {
			progress(soFar)
		}
	}
	answer, err := m.Client.Generate(ctx, prompt)
	if ctx.Err() == nil { // a call that lull cut off shows nothing
		m.note(err)
	}
	return answer, err
}

func (m *Model) note(err error) {
	if err == nil {
		m.record.succeed(m.identity)
		return
	}
	cause := failure.From(err, failure.Retryable)
	if modelsFault := cause.Class == failure.Retryable || cause.Remedy == failure.OtherModel; modelsFault {
		m.record.fail(m.identity, cause)
	} else {
		m.record.hear(m.identity)
	}
}
