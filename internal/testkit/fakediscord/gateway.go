package fakediscord

import (
	"encoding/json"
	"net/http"
	"strconv"

	"github.com/gorilla/websocket"
)

// The gateway's opcodes.
const (
	opDispatch       = 0
	opHeartbeat      = 1
	opIdentify       = 2
	opResume         = 6
	OpReconnect      = 7
	OpInvalidSession = 9
	opHello          = 10
	opHeartbeatAck   = 11
)

// Channel types.
const (
	threadType = 11
	forumType  = 15
)

// gateway keeps one session, the latest.
type gateway struct {
	conn     *websocket.Conn // nil while the bot is away
	sessions int
	events   []Object // nil unless the session can be resumed
	refusal  int
	intents  int

	resumeURL    string
	moreChannels []string
}

func (s *Server) connect(w http.ResponseWriter, r *http.Request) {
	conn, err := (&websocket.Upgrader{}).Upgrade(w, r, nil)
	if err != nil {
		return
	}
	defer func() { _ = conn.Close() }()
	_ = conn.WriteJSON(Object{"op": opHello, "d": Object{"heartbeat_interval": 45000}})
	for {
		var frame struct {
			Op int
			D  json.RawMessage
		}
		if conn.ReadJSON(&frame) != nil {
			return
		}
		s.change(func() {
			switch frame.Op {
			case opHeartbeat:
				s.requests = append(s.requests, Request{Route: Heartbeat})
				_ = conn.WriteJSON(Object{"op": opHeartbeatAck})
			case opIdentify:
				s.requests = append(s.requests, Request{Route: Identify, Body: string(frame.D)})
				s.identify(conn, frame.D)
			case opResume:
				s.requests = append(s.requests, Request{Route: Resume, Path: r.Host + r.URL.RequestURI(), Body: string(frame.D)})
				s.resume(conn, frame.D)
			}
		})
	}
}

func (s *Server) identify(conn *websocket.Conn, data []byte) {
	if s.refusal != 0 {
		signal(conn, s.refusal)
		return
	}
	var request struct{ Intents int }
	_ = json.Unmarshal(data, &request)
	s.conn, s.events, s.intents = conn, []Object{}, request.Intents
	s.sessions++
	s.dispatch("READY", Object{"user": botUser, "session_id": strconv.Itoa(s.sessions), "resume_gateway_url": s.resumeURL})
	channels := []Object{{"id": Forum, "type": forumType, "name": "questions"}}
	for _, id := range append([]string{Channel}, s.moreChannels...) {
		channels = append(channels, Object{"id": id, "type": 0, "name": "general", "last_message_id": s.latest(id)})
	}
	s.dispatch("GUILD_CREATE", Object{
		"id":       Guild,
		"name":     "Home",
		"roles":    []Object{{"id": Role, "name": "family"}, {"id": BotRole, "tags": Object{"bot_id": BotID}}},
		"channels": channels,
		"threads":  []Object{{"id": Thread, "type": threadType, "name": "Plans", "parent_id": Channel, "last_message_id": s.latest(Thread)}},
	})
}

// AddChannels gives the server n more channels from the next session on, and returns their IDs.
func (s *Server) AddChannels(n int) (ids []string) {
	const firstID = 10_000
	s.change(func() {
		for range n {
			id := strconv.Itoa(firstID + len(s.moreChannels))
			s.moreChannels = append(s.moreChannels, id)
			ids = append(ids, id)
		}
	})
	return ids
}

// OpenThread announces a thread, or in Forum a post.
func (s *Server) OpenThread(id, parent, name string) {
	s.Dispatch("THREAD_CREATE", Object{"id": id, "guild_id": Guild, "type": threadType, "parent_id": parent, "name": name})
}

// ResumeAt names the address at which later sessions are to be resumed.
func (s *Server) ResumeAt(url string) { s.change(func() { s.resumeURL = url }) }

func (s *Server) latest(channel string) any {
	if history := s.history[channel]; len(history) > 0 {
		return history[len(history)-1]["id"]
	}
	return nil
}

func (s *Server) resume(conn *websocket.Conn, data []byte) {
	var request struct {
		Session string `json:"session_id"`
		Seq     int
	}
	_ = json.Unmarshal(data, &request)
	switch {
	case s.refusal != 0:
		signal(conn, s.refusal)
	case s.events == nil || request.Session != strconv.Itoa(s.sessions):
		signal(conn, OpInvalidSession)
	default:
		s.conn = conn
		for _, event := range s.events[request.Seq:] {
			_ = conn.WriteJSON(event)
		}
		s.dispatch("RESUMED", Object{})
	}
}

func (s *Server) dispatch(kind string, data Object) {
	if s.events == nil {
		return
	}
	event := Object{"op": opDispatch, "t": kind, "s": len(s.events) + 1, "d": data}
	s.events = append(s.events, event)
	if s.conn != nil {
		_ = s.conn.WriteJSON(event)
	}
}

func signal(conn *websocket.Conn, code int) {
	if code < websocket.CloseNormalClosure {
		_ = conn.WriteJSON(Object{"op": code, "d": false})
	} else {
		_ = conn.WriteMessage(websocket.CloseMessage, websocket.FormatCloseMessage(code, ""))
	}
}

// Dispatch sends any event to the session.
func (s *Server) Dispatch(kind string, data Object) { s.change(func() { s.dispatch(kind, data) }) }

// Signal sends the connected bot an opcode or a close code.
func (s *Server) Signal(code int) { s.change(func() { signal(s.conn, code) }) }

// Refuse answers each identify and resume with an opcode or a close code. Zero accepts them again.
func (s *Server) Refuse(code int) { s.change(func() { s.refusal = code }) }

// Drop cuts the gateway connection. The session can be resumed.
func (s *Server) Drop() {
	s.change(func() {
		if s.conn != nil {
			_ = s.conn.Close()
			s.conn = nil
		}
	})
}

// EndSession makes the gateway forget the session, so that later events reach only the history.
func (s *Server) EndSession() { s.change(func() { s.events = nil }) }
