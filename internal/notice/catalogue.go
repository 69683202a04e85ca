package notice

import (
	"cmp"
	"embed"
	"encoding/json"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/feature/plural"
	"golang.org/x/text/language"
)

// English is the language that lull falls back on.
const English = "en"

// Language is one that lull speaks.
type Language struct {
	Code string
	Name string // in the language itself
}

// Languages lists them, English first.
var Languages = []Language{
	{English, "English"}, {"es", "Español"}, {"pt", "Português"}, {"fr", "Français"}, {"de", "Deutsch"}, {"ru", "Русский"},
	{"uk", "Українська"}, {"zh", "中文"}, {"hi", "हिन्दी"}, {"ml", "മലയാളം"}, {"ar", "العربية"}, {"id", "Indonesia"},
}

// Match returns the language that a BCP 47 tag or a language's own name stands for.
func Match(tagOrName string) (Language, bool) {
	tag, _ := language.Parse(tagOrName) // what is no tag has no base
	base, _, _ := tag.Raw()
	code := base.String()
	i := slices.IndexFunc(Languages, func(l Language) bool {
		return l.Code == code || strings.EqualFold(l.Name, tagOrName)
	})
	return Languages[max(i, 0)], i >= 0
}

// forms are the wordings of a sentence, by the name of the plural form.
type forms map[string]string

const (
	one   = "one"
	other = "other"
)

var formNames = map[plural.Form]string{
	plural.Zero: "zero", plural.One: one, plural.Two: "two", plural.Few: "few", plural.Many: "many", plural.Other: other,
}

// UnmarshalJSON takes a bare string for a sentence that has one form.
func (f *forms) UnmarshalJSON(data []byte) error {
	if data[0] == '{' {
		return json.Unmarshal(data, (*map[string]string)(f))
	}
	var only string
	err := json.Unmarshal(data, &only)
	*f = forms{other: only}
	return err
}

// catalogue is one language's sentences.
type catalogue struct {
	tag       language.Tag
	sentences map[string]forms
}

//go:embed catalogues/*.json
var catalogueFiles embed.FS

// loaded holds only the catalogues that someone has needed.
var loaded = struct {
	sync.Mutex
	byCode map[string]catalogue
}{byCode: map[string]catalogue{English: {tag: language.English}}}

func catalogueFor(tag string) catalogue {
	spoken, _ := Match(tag)
	loaded.Lock()
	defer loaded.Unlock()
	c, ok := loaded.byCode[spoken.Code]
	if !ok {
		c, _ = readCatalogue(spoken.Code) // embedded, and a test reads each
		loaded.byCode[spoken.Code] = c
	}
	return c
}

func readCatalogue(code string) (catalogue, error) {
	c := catalogue{tag: language.Make(code)}
	content, err := catalogueFiles.ReadFile("catalogues/" + code + ".json")
	if err != nil {
		return c, err
	}
	err = json.Unmarshal(content, &c.sentences)
	return c, err
}

// format returns the wording that suits a line's count, if it has one.
func (c catalogue) format(l line) string {
	wordings, tag := c.sentences[l.sentence.id], c.tag
	if wordings == nil {
		wordings, tag = l.sentence.english, language.English
	}
	if len(wordings) == 1 {
		return wordings[other]
	}
	form := plural.Cardinal.MatchPlural(tag, max(l.count(), 0), 0, 0, 0, 0)
	return cmp.Or(wordings[formNames[form]], wordings[other])
}
