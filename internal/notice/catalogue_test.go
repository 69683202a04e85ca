package notice

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/feature/plural"
	"golang.org/x/text/language"
)

// hiddenCount takes the count's place where a form says the number in words.
const hiddenCount = "%.0T"

var verbPattern = regexp.MustCompile(`%(?:\[(\d+)\])?([a-zA-Z%])`)

// verbsOf returns the verb of each of a wording's arguments, in the arguments' order: "ds" for "%[2]s %[1]d".
func verbsOf(wording string) string {
	byArgument := map[int]string{}
	argument := 0
	for _, match := range verbPattern.FindAllStringSubmatch(strings.ReplaceAll(wording, hiddenCount, "%d"), -1) {
		index, verb := match[1], match[2]
		if verb == "%" {
			continue
		}
		argument++
		if index != "" {
			argument, _ = strconv.Atoi(index)
		}
		byArgument[argument] += verb
	}
	var verbs strings.Builder
	for _, argument := range slices.Sorted(maps.Keys(byArgument)) {
		verbs.WriteString(byArgument[argument])
	}
	return verbs.String()
}

func (s Sentence) isCounted() bool { return len(s.english) > 1 }

// sampleArguments are all different, and the first is count if the sentence has one.
func (s Sentence) sampleArguments(count int) []any {
	var arguments []any
	for i, verb := range verbsOf(s.english[other]) {
		switch {
		case i == 0 && s.isCounted():
			arguments = append(arguments, count)
		case verb == 'd':
			arguments = append(arguments, 7770+i)
		default:
			arguments = append(arguments, fmt.Sprint("text", i))
		}
	}
	return arguments
}

// countsByForm sorts whole numbers by the plural form that a language gives them.
func countsByForm(code string) map[string][]int {
	numbers := []int{1_000, 1_000_000}
	for n := range 200 {
		numbers = append(numbers, n)
	}
	counts := map[string][]int{}
	for _, n := range numbers {
		name := formNames[plural.Cardinal.MatchPlural(language.Make(code), n, 0, 0, 0, 0)]
		counts[name] = append(counts[name], n)
	}
	return counts
}

// inEachLanguage runs a check on each language's wordings, by the ID of their sentence.
func inEachLanguage(t *testing.T, check func(t *testing.T, code string, wordings map[string]forms)) {
	t.Helper()
	english := map[string]forms{}
	for id, sentence := range sentences {
		english[id] = sentence.english
	}
	t.Run(English, func(t *testing.T) { check(t, English, english) })
	for _, spoken := range Languages[1:] {
		t.Run(spoken.Code, func(t *testing.T) {
			c, err := readCatalogue(spoken.Code)
			if err != nil {
				t.Fatal(err)
			}
			check(t, spoken.Code, c.sentences)
		})
	}
}

func TestEachCatalogueHasEverySentenceAndNoOther(t *testing.T) {
	inEachLanguage(t, func(t *testing.T, _ string, wordings map[string]forms) {
		for id := range sentences {
			if wordings[id] == nil {
				t.Errorf("%s is missing", id)
			}
		}
		for id := range wordings {
			if _, defined := sentences[id]; !defined {
				t.Errorf("%s is no sentence's ID", id)
			}
		}
	})
}

func TestEachCatalogueBelongsToALanguage(t *testing.T) {
	files, err := catalogueFiles.ReadDir("catalogues")
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range files {
		listed := slices.ContainsFunc(Languages[1:], func(l Language) bool { return l.Code+".json" == file.Name() })
		if !listed {
			t.Errorf("%s is embedded, but no language reads it", file.Name())
		}
	}
}

func TestEachSentenceHasItsLanguagesPluralForms(t *testing.T) {
	inEachLanguage(t, func(t *testing.T, code string, wordings map[string]forms) {
		pluralForms := slices.Sorted(maps.Keys(countsByForm(code)))
		for id, found := range wordings {
			want := []string{other}
			if sentences[id].isCounted() {
				want = pluralForms
			}
			if got := slices.Sorted(maps.Keys(found)); !slices.Equal(got, want) {
				t.Errorf("%s has the forms %v, want %v", id, got, want)
			}
		}
	})
}

func TestEachFormHasTheEnglishArguments(t *testing.T) {
	inEachLanguage(t, func(t *testing.T, _ string, wordings map[string]forms) {
		for id, found := range wordings {
			want := verbsOf(sentences[id].english[other])
			if sentences[id].isCounted() && !strings.HasPrefix(want, "d") {
				t.Errorf("%s counts something, but its first argument is no number", id)
			}
			for name, wording := range found {
				if got := verbsOf(wording); got != want {
					t.Errorf("%s (%s) has the verbs %q, want %q", id, name, got, want)
				}
			}
		}
	})
}

func TestEachFormShowsItsArguments(t *testing.T) {
	inEachLanguage(t, func(t *testing.T, code string, _ map[string]forms) {
		for _, counts := range countsByForm(code) {
			for id, sentence := range sentences {
				arguments := sentence.sampleArguments(counts[len(counts)-1])
				text := sentence.With(arguments...).In(code)
				if text == "" || strings.Contains(text, "%!") {
					t.Errorf("%s reads %q", id, text)
				}
				if sentence.isCounted() && len(counts) == 1 {
					arguments = arguments[1:] // a form for one number alone may say it in words
				}
				for _, argument := range arguments {
					if !strings.Contains(text, fmt.Sprint(argument)) {
						t.Errorf("%s does not show %v: %q", id, argument, text)
					}
				}
			}
		}
	})
}

func TestWhatMustBeTypedIsNotTranslated(t *testing.T) {
	// A chat app links a command only if it stands apart from the words around it.
	command := `(?:^|[\s\x{200e}])(/[a-z]+(?: (?:default|cancel|forget|daily|\d[\w:-]*|\w+/\w+))*)(?:$|[\s\pP])`
	typed := regexp.MustCompile(command + `|(\w+\.\w+_\w+|poppler-utils)`)
	typedIn := func(wording string) (found []string) {
		for _, match := range typed.FindAllStringSubmatch(wording, -1) {
			found = append(found, match[1]+match[2])
		}
		slices.Sort(found)
		return found
	}
	inEachLanguage(t, func(t *testing.T, _ string, wordings map[string]forms) {
		for id, found := range wordings {
			want := typedIn(sentences[id].english[other])
			for _, wording := range found {
				if got := typedIn(wording); !slices.Equal(got, want) {
					t.Errorf("%s has %q, want %q", id, got, want)
				}
			}
		}
	})
}

func TestMenusAndButtonsAreShort(t *testing.T) {
	longest := map[string]int{"menu": 100, "button": 20} // by the start of the ID; Discord refuses a longer description
	inEachLanguage(t, func(t *testing.T, _ string, wordings map[string]forms) {
		for id, found := range wordings {
			kind, _, _ := strings.Cut(id, "_")
			if limit, limited := longest[kind]; limited && utf8.RuneCountInString(found[other]) > limit {
				t.Errorf("%s is longer than %d characters: %q", id, limit, found[other])
			}
		}
	})
}
