package schedule

import (
	"strings"
	"testing"
	"time"
)

func TestZoneForgivesCaseAndSpaces(t *testing.T) {
	const names = "Europe/Berlin America/New_York America/Port-au-Prince Africa/Dar_es_Salaam Europe/Isle_of_Man " +
		"Antarctica/McMurdo America/Argentina/Buenos_Aires UTC Etc/GMT+5 US/Eastern EST5EDT"
	for name := range strings.FieldsSeq(names) {
		for _, typed := range []string{name, strings.ToUpper(name), " " + strings.ReplaceAll(strings.ToLower(name), "_", " ") + "\n"} {
			if got := zoneNamed(t, typed).String(); got != name {
				t.Errorf("%q is %q", typed, got)
			}
		}
	}
}

func TestZoneRefusesWhatIsNoZone(t *testing.T) {
	for _, name := range []string{"", " ", "Local", "local", "Europe", "Mars/Olympus", "../zoneinfo/UTC", "/etc/localtime", "Zürich"} {
		if zone, ok := Zone(name); ok {
			t.Errorf("%q is %v", name, zone)
		}
	}
}

func TestTheMachinesZoneIsNamed(t *testing.T) {
	local := time.FixedZone("Local", 9*60*60)
	for _, test := range []struct{ variable, link, file, want string }{
		{":Europe/Berlin", "/usr/share/zoneinfo/Asia/Tokyo", "", "Europe/Berlin"},
		{"", "../usr/share/zoneinfo/Asia/Tokyo", "Asia/Seoul\n", "Asia/Tokyo"},
		{":/etc/localtime", "", "Asia/Seoul\n", "Asia/Seoul"},
		{"", "", "Europe/London\n", "Local"},
	} {
		if got := nameZone(local, test.variable, test.link, test.file).String(); got != test.want {
			t.Errorf("%+v: got %s", test, got)
		}
	}
}

func TestAZoneWithoutANameCanBeStored(t *testing.T) {
	now := at(t, "2027-01-04T10:00:00Z")
	s, first, err := Parse("08:00", "daily", "", now, time.Local)
	next, _ := s.Next(now)
	if err != nil || !next.Equal(first) {
		t.Errorf("first at %v, loaded as %v, %v", first, next, err)
	}
}

func TestAZoneIsLoadedOnce(t *testing.T) {
	first, _ := Zone("Europe/Rome")
	second, known := Zone("europe/rome")
	if !known || first != second {
		t.Errorf("got %p and then %p", first, second)
	}
}
