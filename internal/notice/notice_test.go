package notice

import (
	"maps"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestMatch(t *testing.T) {
	for text, want := range map[string]string{
		"en": "en", "en-GB": "en", "ru-RU": "ru", "zh-hans": "zh", "zh-Hant-TW": "zh", "pt-BR": "pt", "pt_br": "pt", "es-419": "es",
		"UK": "uk", "in": "id", "Español": "es", "русский": "ru", "deutsch": "de", "中文": "zh", "Indonesia": "id",
	} {
		if got, ok := Match(text); !ok || got.Code != want {
			t.Errorf("Match(%q) = %v, %t, want %s", text, got, ok, want)
		}
	}
	for _, unknown := range []string{"", "ja", "it-CH", "und", "und-RU", "est", "default", "Klingon", "no such tag", strings.Repeat("x-", 2000)} {
		if got, ok := Match(unknown); ok || got.Code != English {
			t.Errorf("Match(%q) = %v, %t, want English and false", unknown, got, ok)
		}
	}
}

func TestEachLanguageIsFoundByItsCodeAndNamesItself(t *testing.T) {
	for _, spoken := range Languages {
		for _, text := range []string{spoken.Code, spoken.Name} {
			if got, ok := Match(text); !ok || got != spoken {
				t.Errorf("Match(%q) = %v, %t", text, got, ok)
			}
		}
		const stem = 4 // letters; the rest of a name may be inflected
		name := []rune(strings.ToLower(spoken.Name))
		said := LanguageIs.Text().In(spoken.Code)
		if !strings.Contains(strings.ToLower(said), string(name[:min(stem, len(name))])) {
			t.Errorf("%q does not name %s", said, spoken.Name)
		}
	}
}

func TestTheCountChoosesTheForm(t *testing.T) {
	for _, c := range []struct {
		tag   string
		count any
		want  string
	}{
		{"en", 1, "Your limit is 1 answer a day."},
		{"en", 0, "Your limit is 0 answers a day."},
		{"en", int64(1), "Your limit is 1 answer a day."},
		{"ja", 1, "Your limit is 1 answer a day."},
		{"fr", 0, "Votre limite est de 0 réponse par jour."},
		{"ru-RU", 21, "Ваш дневной лимит — 21 ответ."},
		{"ru-RU", 22, "Ваш дневной лимит — 22 ответа."},
		{"ru-RU", 12, "Ваш дневной лимит — 12 ответов."},
		{"ar", 2, "حدّك اليومي هو ردّان."},
		{"zh", 1, "你每天的上限是 1 条回答。"},
	} {
		if got := UsageLimit.With(c.count).In(c.tag); got != c.want {
			t.Errorf("%d in %s reads %q, want %q", c.count, c.tag, got, c.want)
		}
	}
}

func TestACountThatIsLeftOutCausesNoPanic(t *testing.T) {
	if got := UsageLimit.Text().In("ru"); !strings.Contains(got, "ответов") {
		t.Errorf("got %q", got)
	}
}

func TestAMissingTranslationIsEnglishWithItsOwnPlural(t *testing.T) {
	untranslated := Sentence{id: "untranslated", english: forms{one: "%d cat", other: "%d cats"}}
	text := YesButton.Text().Then(untranslated.With(21)).Then(untranslated.With(1))
	if got, want := text.In("ru"), "Да\n21 cats\n1 cat"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestOtherPeoplesTextIsNoFormat(t *testing.T) {
	if got, want := Reminder.With("100%s").Then(Verbatim("%d")).In("es"), "Recordatorio: 100%s\n%d"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestThenLeavesTheTextBeforeItAlone(t *testing.T) {
	start := Verbatim("a").Then(Verbatim("b")).Then(Verbatim("c"))
	first, second := start.Then(Verbatim("1")), start.Then(Verbatim("2"))
	if first.String() != "a\nb\nc\n1" || second.String() != "a\nb\nc\n2" {
		t.Errorf("got %q and %q", first, second)
	}
}

func TestOnlyCataloguesThatSomeoneReadsStayInMemory(t *testing.T) {
	maps.DeleteFunc(loaded.byCode, func(code string, _ catalogue) bool { return code != English })
	Recognizer()
	for _, spoken := range Languages {
		MenuIn(spoken.Code)
		Match(spoken.Code)
	}
	for _, tag := range []string{"es-419", "es-ES", "ja"} {
		Greeting.Text().In(tag)
	}
	if got, want := slices.Sorted(maps.Keys(loaded.byCode)), []string{"en", "es"}; !slices.Equal(got, want) {
		t.Errorf("%v are in memory, want %v", got, want)
	}
}

func TestMenuInAgreesWithMenu(t *testing.T) {
	for _, spoken := range Languages {
		descriptions := MenuIn(spoken.Code)
		for command := range menu {
			if got, want := descriptions[command], Menu(command).In(spoken.Code); got != want {
				t.Errorf("/%s in %s is %q, want %q", command, spoken.Code, got, want)
			}
		}
	}
}

func TestTimeNamesTheZone(t *testing.T) {
	moment := time.Date(2027, time.January, 5, 8, 0, 59, 0, time.UTC)
	abbreviation, _ := moment.Local().Zone()
	for zone, want := range map[*time.Location]string{
		time.UTC:                              "2027-01-05 08:00 (UTC)",
		time.FixedZone("Asia/Tokyo", 9*60*60): "2027-01-05 17:00 (Asia/Tokyo)",
		time.Local:                            moment.Local().Format("2006-01-02 15:04") + " (" + abbreviation + ")",
	} {
		if got := Time(moment.In(zone)); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func BenchmarkMatch(b *testing.B) {
	for _, tag := range []string{"id", "pt-BR", "ja"} {
		b.Run(tag, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				Match(tag)
			}
		})
	}
}
