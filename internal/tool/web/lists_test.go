package web

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"lull/internal/tool"
)

func TestCalendarsAndFeedsAreListsWhateverTheServerCallsThem(t *testing.T) {
	tokyo, err := time.LoadLocation("Asia/Tokyo")
	if err != nil {
		t.Fatal(err)
	}
	for body, want := range map[string]string{
		"BEGIN:VCALENDAR\nBEGIN:VEVENT\nSUMMARY:Tea\nDTSTART:20200102T100000Z\nEND:VEVENT\nEND:VCALENDAR":          "- Thu 2020-01-02 19:00 Tea",
		"\n<rss><channel><item><title>Tea</title><pubDate>2 Jan 2020 10:00 +0000</pubDate></item></channel></rss>": "- Tea\n  Thu 2020-01-02 19:00",
	} {
		for _, kind := range []string{"text/calendar", "application/rss+xml", "text/xml", "text/html", "text/plain", "application/octet-stream", ""} {
			address := serve(t, content(kind, body))
			call := tool.Call{Arguments: fmt.Sprintf(`{"url":%q}`, address), Given: []string{address}, Zone: tokyo}
			if got, err := localReader().run(t.Context(), call); err != nil || !strings.HasSuffix(got.Text, want) {
				t.Errorf("as %q: got %q, %v", kind, got.Text, err)
			}
		}
	}
}

func TestACalendarIsReadPastTheSizeOfAPage(t *testing.T) {
	padding := strings.Repeat("X-PAD:"+strings.Repeat("x", 1<<10)+"\n", maxPageBytes>>10)
	body := "BEGIN:VCALENDAR\n" + padding + "BEGIN:VEVENT\nSUMMARY:Last\nEND:VEVENT\nEND:VCALENDAR"
	if got, err := read(t, localReader(), serve(t, content("text/calendar", body))); err != nil || !strings.HasSuffix(got, "- Last") {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestAWebcalAddressIsRead(t *testing.T) {
	address := strings.Replace(serve(t, content("text/calendar", "BEGIN:VCALENDAR\nEND:VCALENDAR")), "http", "webcal", 1)
	if got, err := read(t, localReader(), address); err != nil || !strings.HasSuffix(got, "No events.") {
		t.Errorf("got %q, %v", got, err)
	}
	if got, ok := findGiven("https://example.org/a.ics", []string{"(see:webcal://example.org/a.ics)"}); !ok || got.String() != "https://example.org/a.ics" {
		t.Errorf("got %v", got)
	}
}
