package llm

import (
	"cmp"
	"encoding/json"
	"log/slog"
	"net/http"
	"strings"
	"sync"

	"lull/internal/wire"
)

// server holds what the clients with one base URL and the same credentials share. It holds no settings.
type server struct {
	transport *http.Transport

	mu       sync.Mutex
	chosen   Listing                    // the model in use where the options name none
	kept     string                     // the last such model that answered
	lessons  map[string]lessons         // by model
	profiles map[string]*survey         // by model
	schemas  map[string]json.RawMessage // the rewritten form of each tool's parameters
}

// Pool makes the clients of one configuration after another. Chat and speech need
// a Pool each, since they choose different models. It is not safe for concurrent use.
type Pool struct{ servers map[string]*server }

// Renew returns a client for each of the options. A server that the last Renew also
// named keeps its lessons, its chosen model and its connections. The others are forgotten.
// Earlier clients go on working, with their own options.
func (p *Pool) Renew(all ...Options) (clients []*Client) {
	kept := map[string]*server{}
	for _, options := range all {
		options.BaseURL = strings.TrimRight(options.BaseURL, "/")
		options.Timeout = cmp.Or(options.Timeout, defaultTimeout)
		options.Deadline = cmp.Or(options.Deadline, defaultDeadline)
		options.Log = cmp.Or(options.Log, slog.New(slog.DiscardHandler))
		key := options.account()
		kept[key] = cmp.Or(kept[key], p.servers[key], newServer())
		clients = append(clients, &Client{options, kept[key]})
	}
	p.servers = kept // a forgotten server's idle connections time out
	return clients
}

func newServer() *server {
	return &server{transport: wire.NewTransport(), lessons: map[string]lessons{}, profiles: map[string]*survey{}, schemas: map[string]json.RawMessage{}}
}
