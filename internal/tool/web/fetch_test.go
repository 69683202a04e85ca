package web

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"sync"
	"testing"
	"time"

	"lull/internal/document"
	"lull/internal/share"
)

func TestOnePersonsStalledPagesKeepNoBystanderWaiting(t *testing.T) {
	arrived := make(chan struct{}, 100)
	stalling, _ := url.Parse(serve(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/pdf")
		_ = http.NewResponseController(w).Flush()
		arrived <- struct{}{}
		<-r.Context().Done()
	}))
	reader := localReader()
	reader.downloadTime = time.Hour
	crowding, giveUp := context.WithCancel(t.Context())
	var reads sync.WaitGroup
	for n := range cap(arrived) {
		ctx := share.For(crowding, share.Who{Chat: fmt.Sprint("group ", n), Person: "mallory"})
		reads.Go(func() { _, _ = reader.read(ctx, stalling, document.Limits{TextBytes: maxResult}) })
	}
	for range maxConnections / 3 {
		<-arrived
	}

	got, err := read(t, reader, serve(t, content("text/plain", "tea")))
	if got != "tea" || err != nil || len(arrived) > 0 {
		t.Errorf("got %q, %v, with %d connections past the person's share", got, err, len(arrived))
	}
	giveUp()
	reads.Wait()
}
