package telegram

import (
	"fmt"
	"net/http"
	"testing"

	"lull/bot"
	"lull/internal/testkit/conformance"
	fake "lull/internal/testkit/faketelegram"
)

// A harness that lacked one of these would have its checks skipped.
var _ interface {
	conformance.Groups
	conformance.Members
	conformance.Pings
	conformance.Uploads
	conformance.Remote
	conformance.Changes
	conformance.Buttons
	conformance.Reactions
	conformance.Files
	conformance.Forwards
} = harness{}

func TestConformance(t *testing.T) {
	conformance.Run(t, func(t *testing.T) conformance.Harness {
		platform, server, _ := start(t)
		return harness{platform, server}
	})
}

const (
	personID = 1
	groupID  = -5
)

type harness struct {
	platform *Platform
	server   *fake.Server
}

func (h harness) Platform() bot.Platform { return h.platform }
func (h harness) Say(text string)        { h.server.Say(personID, text) }
func (h harness) Secret() string         { return fake.Token }
func (h harness) MaxLength() int         { return fake.MaxLength }
func (h harness) Previews() int          { return h.server.Previews() }
func (h harness) GoOffline()             { h.server.Down() }
func (h harness) RevokeToken()           { h.server.Revoke() }
func (h harness) DeleteByHand(id string) { h.server.DeleteByHand(h.post(id).ID) }
func (h harness) Press(id, label string) { h.server.Press(personID, h.post(id), label) }
func (h harness) React(id string)        { h.server.React(personID, h.post(id).ID, "", "👍") }
func (h harness) Unreact(id string)      { h.server.React(personID, h.post(id).ID, "👍", "") }

func (h harness) SayInGroup(text string, mention bool) {
	h.server.Deliver(fake.Message{Chat: groupID, From: personID, Text: text, Mention: mention})
}

func (h harness) SayAsBot(text string) {
	h.server.Deliver(fake.Message{Chat: groupID, From: 2, Text: text, Mention: true, Bot: true})
}

func (h harness) Forward(text string) {
	h.server.Deliver(fake.Message{Chat: personID, Text: text, Extra: `"forward_origin":{"type":"hidden_user","sender_user_name":"Cy"}`})
}

func (h harness) LeaveGroup()   { h.server.SetStatus(personID, "left") }
func (h harness) WithholdTalk() { h.server.SetPrivacyMode() }

func (h harness) SendFile(name string, content []byte)     { h.sendFile(personID, name, content) }
func (h harness) ShareInGroup(name string, content []byte) { h.sendFile(groupID, name, content) }

func (h harness) sendFile(chat int64, name string, content []byte) {
	h.server.AddFile(name, content)
	document := fmt.Sprintf(`"document":{"file_id":%q,"file_name":%[1]q,"file_size":%d}`, name, len(content))
	h.server.Deliver(fake.Message{Chat: chat, From: personID, Extra: document})
}

func (h harness) Posts() (texts []string) {
	for _, post := range h.server.Posts() {
		texts = append(texts, post.Text)
	}
	return texts
}

func (h harness) Labels(id string) (labels []string) {
	for _, button := range h.post(id).Buttons {
		labels = append(labels, button.Label)
	}
	return labels
}

func (h harness) Notified(id string) []string { return h.post(id).Notified }

func (h harness) Uploaded(id string) bot.Upload { return h.post(id).File }
func (h harness) CutNextUpload()                { h.server.CutNextUpload() }

func (h harness) Restart() bot.Platform { return New(Options{Token: fake.Token, APIURL: h.server.URL}) }

func (h harness) post(id string) fake.Post {
	for _, post := range h.server.Posts() {
		if decimal(post.ID) == id {
			return post
		}
	}
	return fake.Post{}
}

func (h harness) FailNextSend(fault conformance.Fault)    { h.failNext("sendMessage", fault) }
func (h harness) FailNextRemoval(fault conformance.Fault) { h.failNext("deleteMessage", fault) }
func (h harness) FailNextUpload(fault conformance.Fault)  { h.failNext("sendDocument", fault) }
func (h harness) FailNextEdit(fault conformance.Fault)    { h.failNext("editMessageText", fault) }

func (h harness) failNext(method string, fault conformance.Fault) {
	outcomes := map[conformance.Fault]fake.Outcome{
		conformance.RateLimited:      fake.RateLimit(1),
		conformance.Refused:          fake.Refuse(http.StatusForbidden, "Forbidden: bot was blocked by the user"),
		conformance.AcceptThenHangUp: {Apply: true, HangUp: true},
		conformance.BadGateway:       {Status: http.StatusBadGateway, Body: "<html>"},
		conformance.TooLarge:         {Status: http.StatusRequestEntityTooLarge, Body: "<html>"},
		conformance.NoFilesHere:      fake.Refuse(http.StatusBadRequest, "Bad Request: not enough rights to send documents to the chat"),
	}
	h.server.Script(method, outcomes[fault])
}
