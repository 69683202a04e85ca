package faketelegram

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"lull/bot/contract"
)

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	_ = r.ParseForm()
	if strings.HasPrefix(r.Header.Get("Content-Type"), "multipart/") {
		s.readUpload(r)
	}
	method, tokenMatches := strings.CutPrefix(r.URL.Path, "/bot"+Token+"/")
	if id, isDownload := strings.CutPrefix(r.URL.Path, "/file/bot"+Token+"/files/"); isDownload {
		method, tokenMatches = Download, true
		r.Form.Set("file_id", id)
	}
	outcome := s.admit(method, r.Form, tokenMatches)
	if outcome.Apply {
		truthful := s.apply(r.Context(), method, r.Form)
		if outcome.Status == 0 {
			outcome.Status, outcome.Body = truthful.Status, truthful.Body
		}
	}
	if outcome.Stall {
		<-r.Context().Done()
	}
	if outcome.HangUp || outcome.Stall {
		panic(http.ErrAbortHandler)
	}
	w.WriteHeader(outcome.Status)
	_, _ = io.WriteString(w, outcome.Body)
}

// admit records a call and says how to treat it.
func (s *Server) admit(method string, params url.Values, tokenMatches bool) (outcome Outcome) {
	s.change(func() {
		s.calls[method] = append(s.calls[method], params)
		script := s.scripts[method]
		switch {
		case !tokenMatches || s.revoked:
			outcome = Refuse(http.StatusUnauthorized, "Unauthorized")
		case len(script) > 0:
			outcome = script[0]
			s.scripts[method] = script[1:]
		default:
			outcome = Outcome{Apply: true}
		}
	})
	return outcome
}

func (s *Server) apply(ctx context.Context, method string, params url.Values) (outcome Outcome) {
	if method == "getUpdates" { // the one method that waits
		return s.getUpdates(ctx, params)
	}
	s.change(func() { outcome = s.answer(method, params) })
	return outcome
}

func (s *Server) answer(method string, params url.Values) Outcome {
	switch method {
	case "getMe":
		const me = `{"id":%d,"is_bot":true,"first_name":%q,"username":%q,"can_read_all_group_messages":%t}`
		return succeed(me, BotID, Name, Username, !s.privacy)
	case "sendMessage":
		return s.sendMessage(params)
	case "sendPhoto", "sendVoice", "sendDocument":
		return s.sendFile(contract.FileKind(strings.ToLower(strings.TrimPrefix(method, "send"))), params)
	case "editMessageText":
		return s.editMessage(params)
	case "deleteMessage":
		return s.deleteMessage(params)
	case "getChatMember":
		return succeed(`{"status":%q}`, cmp.Or(s.statuses[number(params, "user_id")], "member"))
	case "getFile", Download:
		return s.serveFile(method, params.Get("file_id"))
	case "getWebhookInfo":
		if s.webhook {
			return succeed(`{"url":"https://example.com/%s"}`, Token)
		}
		return succeed(`{"url":""}`)
	case "deleteWebhook":
		s.webhook = false
		if params.Get("drop_pending_updates") == "true" {
			s.queue = nil
		}
		return succeed("true")
	case "setMyCommands", "deleteMyCommands", "sendChatAction", "sendMessageDraft", "answerCallbackQuery":
		return succeed("true")
	}
	return Refuse(http.StatusNotFound, "Not Found: method not found")
}

func (s *Server) serveFile(method, id string) Outcome {
	content, offered := s.files[id]
	switch {
	case !offered:
		return badRequest("invalid file_id")
	case method == Download:
		return Outcome{Status: http.StatusOK, Body: string(content)}
	}
	return succeed(`{"file_size":%d,"file_path":%s}`, len(content), quote("files/"+id))
}

func quote(text string) []byte {
	quoted, _ := json.Marshal(text)
	return quoted
}

func number(params url.Values, key string) int64 {
	n, _ := strconv.ParseInt(params.Get(key), 10, 64)
	return n
}
