package passage

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"lull/internal/testkit/cost"
)

// numbered repeats a format with the numbers from 1.
func numbered(format string, count int) string {
	var text strings.Builder
	for n := range count {
		fmt.Fprintf(&text, format, n+1)
	}
	return text.String()
}

var hay = strings.Repeat("Some hay lies here and there.\n", 60)

func TestPagesFollowTheMarks(t *testing.T) {
	for text, want := range map[string][]string{
		"[page 1]\none\n[page 3]\nthree\n[page 4: shown as a picture]": {"one", "", "three", "[page 4: shown as a picture]"},
		"[slide 1]\na\n\n[notes on slide 1]\nb\n\n[slide 2]\nc":        {"a\n\n[notes on slide 1]\nb", "c"},
		hay + "[page 7]\nquoted":                                       {hay + "[page 7]\nquoted"},
		"":                                                             nil,
	} {
		var got []string
		for n := -1; n < 9; n++ {
			if page, exists := Page(text, n); exists {
				got = append(got, page)
			}
		}
		if !slices.Equal(got, want) || Pages(text) != len(want) {
			t.Errorf("%.40q has %d pages: %q", text, Pages(text), got)
		}
	}
}

func TestPagesWithoutMarksLoseNothing(t *testing.T) {
	for text, joint := range map[string]string{strings.TrimSpace(numbered("line %d\n", 2000)): "\n", strings.Repeat("語", 5000): "", strings.Repeat("a word ", 2000): ""} {
		var all []string
		for n := range Pages(text) {
			page, _ := Page(text, n+1)
			if all = append(all, page); len(page) > pageBytes || !utf8.ValidString(page) {
				t.Errorf("page %d is %q", n+1, page)
			}
		}
		if strings.Join(all, joint) != text {
			t.Errorf("the pages of %.20q differ from it", text)
		}
	}
}

func TestOutline(t *testing.T) {
	book := numbered("# Part %[1]d\n## Section %[1]d\n"+hay, 3)
	for _, c := range []struct {
		text string
		room int
		want string
	}{
		{book, 200, "p. 1: # Part 1\np. 1: ## Section 1\np. 1: # Part 2\np. 1: ## Section 2\np. 2: # Part 3\np. 2: ## Section 3"},
		{book, 60, "p. 1: # Part 1\np. 1: # Part 2\np. 2: # Part 3"},
		{numbered("[page %[1]d]\n%[1]d\nTitle   %[1]d\nmore\n", 9), 45, "p. 1: Title 1\np. 5: Title 5\np. 9: Title 9"},
		{book, 5, ""},
	} {
		if got := Outline(c.text, c.room); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestFindGivesPassagesInReadingOrder(t *testing.T) {
	texts := []string{"[page 1]\n" + hay + "[page 2]\n" + hay + "The rent is due.\nPay by May.\n" + hay, hay, "Rents and deposits. Thanks."}
	got := Find("what about the rent and the deposit?", texts, 1500)
	if len(got) != 2 || got[0].Document != 0 || got[0].Page != 2 || got[1] != (Passage{2, 1, texts[2]}) {
		t.Fatalf("got %+v", got)
	}
	if text := got[0].Text; !strings.Contains(text, "there.\nThe rent is due.\nPay by May.\n") || !strings.Contains(texts[0], "\n"+text+"\n") {
		t.Errorf("got %q", text)
	}
	for _, query := range []string{"thanks", "and the zebra?", ""} {
		if got := Find(query, texts, 1500); len(got) > 0 {
			t.Errorf("%q brought %+v", query, got)
		}
	}
}

func TestFindReachesIntoALongLine(t *testing.T) {
	text := strings.Repeat("語", 9100) + "needle" + strings.Repeat("語", 9000)
	for _, room := range []int{100, 4000} {
		if got := Find("needle", []string{text}, room); !strings.Contains(fmt.Sprint(got), "語needle語") {
			t.Errorf("in %d bytes: %+v", room, got)
		}
	}
}

func TestARowBringsItsHeader(t *testing.T) {
	for _, c := range []struct{ before, header, row string }{
		{"", "shop,euros", "Shop,%d"},
		{"", "#,shop", "%d,Shop"},
		{"", "shop, euros", "Shop, %d"},
		{"Bank statement;;\n\n", "shop;euros;note", "Shop;%d;1,50"},
		{"", "shop,euros", `"Shop, Inc",%d`},
		{"", "shop\teuros", "Shop\t%d"},
		{"[sheet: A]\nold | head\n" + numbered("a | b%d\n", 9) + "[sheet: B]\nA title\n", "shop | euros | note", "Shop | %d"},
		{"[page 1]\nA title\n", "shop     euros    note", "Shop     %d       paid"},
	} {
		got := Find("700", []string{c.before + c.header + "\n" + numbered(c.row+"\n", 999)}, 1000)
		if len(got) == 0 || !strings.HasPrefix(got[0].Text, c.header+"\n") || strings.Count(got[0].Text, c.header) != 1 {
			t.Errorf("%q: got %+v", c.header, got)
		}
	}
}

func TestProseHasNoHeader(t *testing.T) {
	for _, text := range []string{numbered("Well, that is verse %d.\n", 999), "a list | of rows\n" + numbered("a | b%d\n", 9) + numbered("Verse %d.\n", 999)} {
		if got := Find("700", []string{text}, 1000); len(got) == 0 || !strings.Contains(text, got[0].Text) {
			t.Errorf("got %+v", got)
		}
	}
}

func FuzzAllKeepsToItsRoom(f *testing.F) {
	f.Add("shop 70", "shop,euros\n"+numbered("Shop,%d\n", 200), 700)
	f.Add("語", "[page 2]\n# 語\n[slide ]\n"+strings.Repeat("語", 400), 50)
	f.Fuzz(func(t *testing.T, query, text string, room int) {
		room %= 10_000
		size := 0
		for _, p := range Find(query, []string{text, text}, room) {
			if _, exists := Page(text, p.Page); !exists || utf8.ValidString(text) && !utf8.ValidString(p.Text) {
				t.Errorf("got %+v", p)
			}
			size += len(p.Text)
		}
		if outline := Outline(text, room); max(size, len(outline)) > max(room, 0) {
			t.Errorf("%d bytes of passages and %d of outline in %d", size, len(outline), room)
		}
	})
}

func BenchmarkFind(b *testing.B) {
	for _, pages := range []int{2000, 20_000} {
		b.Run(fmt.Sprint(pages, " pages"), func(b *testing.B) {
			random := rand.New(rand.NewPCG(1, 2))
			zipf := rand.NewZipf(random, 1.1, 2, 200_000)
			var text strings.Builder
			text.Grow((pages + 1) * 2500)
			for page := range pages {
				fmt.Fprintf(&text, "[page %d]\n", page+1)
				for n := 1; text.Len() < (page+1)*2500; n++ {
					text.WriteString(word(zipf.Uint64()) + "         , \n"[n%12:][:1])
				}
			}
			query := fmt.Sprintln("what is the", word(1), word(5), word(30), word(200), word(1000), word(9000), word(50_000))
			cost.Measure(b, func() {
				if len(Find(query, []string{text.String()}, 4000)) == 0 {
					b.Fatal("nothing was found")
				}
			})
		})
	}
}

var syllables = strings.Fields("ka lo mi ster un ge dä ro pli ve tra sen al bu co de fi ha in ju ne or pa qui re su ti wa ex zo")

// word makes one up, which is longer for a higher number.
func word(n uint64) (w string) {
	for n += 30; n > 0; n /= 30 {
		w += syllables[n%30]
	}
	return w
}
