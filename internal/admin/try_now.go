package admin

import (
	"net/http"
	"time"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"
)

// Tried is what Try now has set going.
type Tried struct {
	Work   int  // bursts and parts
	Probed bool // a test call went to a model
}

func (s *server) tryNow(w http.ResponseWriter, r *http.Request) {
	tried, err := s.TryNow()
	if err == nil {
		s.Log.Info("trying now", "work", tried.Work, "test_call", tried.Probed)
	}
	about := subject{tried: s.Store.Now().Unix(), work: int64(tried.Work)}
	if tried.Probed {
		about.probed = 1
	}
	redirect(w, r, about, err)
}

func (v *view) tryNowForm() g.Node {
	return g.If(v.Health.WorthTrying(), h.Form(h.ID("try"), h.Method("post"),
		h.Button(h.ID("try-now"), h.FormAction("/try-now"+v.here().query()), g.Text("Try now")),
		h.Small(h.Role("status"), g.Text(v.lastTry())),
	))
}

// lastTry words what the last press of Try now started. The health report shows whether it helped.
func (v *view) lastTry() string {
	press := v.Address.subject
	if press.tried == 0 {
		return ""
	}
	at := "On " + v.when(time.Unix(press.tried, 0))
	switch {
	case press.work > 0:
		return at + ", lull gave " + count(int(press.work), "piece") + " of work another try."
	case press.probed > 0:
		return at + ", lull sent the model a test call."
	}
	return at + ", nothing could be tried: all work was under way, in line, or told to pause."
}
