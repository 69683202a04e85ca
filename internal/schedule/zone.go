package schedule

import (
	"os"
	"path"
	"regexp"
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // a container or Windows may have no zone files
)

// loadedZones holds each *time.Location by its name, because time.LoadLocation reads a file every time.
var loadedZones sync.Map

// Zone finds a zone by its IANA name, in any case and with spaces for
// underscores. "Local" is not one.
func Zone(name string) (*time.Location, bool) {
	name = zoneWord.ReplaceAllStringFunc(strings.Join(strings.Fields(name), "_"), spellWord)
	if name == "" || name == "Local" || name == "Factory" {
		return nil, false
	}
	if zone, ok := loadedZones.Load(name); ok {
		return zone.(*time.Location), true
	}
	zone, err := time.LoadLocation(name)
	if err == nil && name == path.Clean(name) { // "Europe//Rome" loads too, and such spellings have no end
		loadedZones.Store(name, zone)
	}
	return zone, err == nil
}

// City is Zone, but also takes a zone's city alone.
func City(name string) (_ *time.Location, known bool) {
	for _, region := range []string{"", "Europe/", "Asia/", "Africa/", "America/", "America/Argentina/", "Australia/", "Pacific/", "Atlantic/", "Indian/"} {
		if zone, known := Zone(region + name); known {
			return zone, true
		}
	}
	return nil, false
}

// oddWords are the words of zone names that do not simply begin with a capital.
const oddWords = "au es of BajaNorte BajaSur ComodRivadavia DeNoronha DumontDUrville EasterIsland McMurdo " +
	"ACT CDT CET CHAT CST EDT EET EST GB GMT HST IN LHI MDT MET MST NSW NZ PDT PRC PST ROC ROK SU UCT US UTC W WET"

var zoneWord = regexp.MustCompile(`[A-Za-z]+`)

// spellWord gives a word the case that it has in the zone database, which can
// be neither listed nor searched.
func spellWord(word string) string {
	for odd := range strings.FieldsSeq(oddWords) {
		if strings.EqualFold(word, odd) {
			return odd
		}
	}
	return strings.ToUpper(word[:1]) + strings.ToLower(word[1:])
}

// MachineZone returns the machine's zone under its IANA name. Where no name can
// be found it returns time.Local, which a Schedule can hold too.
func MachineZone() *time.Location {
	// Either file may be missing, and then names nothing.
	link, _ := os.Readlink("/etc/localtime")
	file, _ := os.ReadFile("/etc/timezone")
	return nameZone(time.Local, os.Getenv("TZ"), link, string(file))
}

// nameZone finds the IANA name of local. It trusts the TZ variable. It trusts a hint
// only if that zone shows the same times as local, since /etc/timezone is often stale.
func nameZone(local *time.Location, variable string, hints ...string) *time.Location {
	if zone, ok := zoneAt(variable); ok {
		return zone
	}
	for _, hint := range append(hints, "UTC") {
		zone, ok := zoneAt(hint)
		if ok && keepSameTime(zone, local) {
			return zone
		}
	}
	return local
}

// zoneAt takes a zone's name or the path of its file.
func zoneAt(nameOrPath string) (*time.Location, bool) {
	name := strings.TrimPrefix(nameOrPath, ":")
	if _, below, found := strings.Cut(name, "zoneinfo/"); found {
		name = strings.TrimPrefix(below, "posix/")
	}
	return Zone(name)
}

func keepSameTime(a, b *time.Location) bool {
	now := time.Now()
	for months := range monthsPerYear {
		t := now.AddDate(0, months, 0)
		if !wallOf(t.In(a)).Equal(wallOf(t.In(b))) {
			return false
		}
	}
	return true
}
