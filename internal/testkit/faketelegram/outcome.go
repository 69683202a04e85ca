package faketelegram

import (
	"fmt"
	"net/http"
)

// Download stands for a file download in Script and Calls.
const Download = "download"

// Outcome is how the server treats one call.
type Outcome struct {
	Apply  bool // carry the call out, and answer truthfully unless another field is set
	Status int
	Body   string
	HangUp bool // close the connection instead of answering
	Stall  bool // stay silent until the caller gives up
}

// Script queues outcomes for the next calls of a method, such as "sendMessage".
func (s *Server) Script(method string, outcomes ...Outcome) {
	s.change(func() { s.scripts[method] = append(s.scripts[method], outcomes...) })
}

// Refuse is an error in Telegram's own format.
func Refuse(code int, description string) Outcome { return refuse(code, description, "") }

// RateLimit asks for a pause.
func RateLimit(seconds int) Outcome {
	description := fmt.Sprint("Too Many Requests: retry after ", seconds)
	return refuse(http.StatusTooManyRequests, description, fmt.Sprint(`"retry_after":`, seconds))
}

// Migrated says that the group has become a supergroup.
func Migrated(to int64) Outcome {
	const description = "Bad Request: group chat was upgraded to a supergroup chat"
	return refuse(http.StatusBadRequest, description, fmt.Sprint(`"migrate_to_chat_id":`, to))
}

func badRequest(fault string) Outcome { return Refuse(http.StatusBadRequest, "Bad Request: "+fault) }

func refuse(code int, description, parameters string) Outcome {
	if parameters != "" {
		parameters = `,"parameters":{` + parameters + "}"
	}
	body := fmt.Sprintf(`{"ok":false,"error_code":%d,"description":%s%s}`, code, quote(description), parameters)
	return Outcome{Status: code, Body: body}
}

func succeed(format string, args ...any) Outcome {
	return Outcome{Status: http.StatusOK, Body: `{"ok":true,"result":` + fmt.Sprintf(format, args...) + "}"}
}
