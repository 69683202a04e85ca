package extract

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// TestMain fixes rapid's seed. The -rapid.seed flag still overrides it.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}

func expectPages(t *testing.T, pages map[string]string) {
	t.Helper()
	for page, want := range pages {
		if got, _, err := Page(source(page), Origin{}, roomy); err != nil || got != (Text{Text: want}) {
			t.Errorf("%s:\n got %q, %v\nwant %q", page, got.Text, err, want)
		}
	}
}

func TestWordsAndNumbersNeitherJoinNorPart(t *testing.T) {
	expectPages(t, map[string]string{
		"<div>In stock: 3</div><span>49 EUR</span><p>Ships in 2</p>5 years": "In stock: 3\n49 EUR\nShips in 2\n5 years",
		"<span>3</span><span>49 EUR</span><span>Free</span>":                "3 49 EUR Free",
		"<span>Tea</span><span>Coffee</span><x-price>4</x-price>":           "Tea Coffee 4",
		"49<span class=cents>99</span>":                                     "49 99",
		"<span>1</span><span>,</span><span>234</span>":                      "1,234",
		"<span>T</span>he <b>1</b>2 un<i>like</i><wbr>ly <a>link</a>s":      "The 12 unlikely links",
		"3<button>Add</button><button>one</button>more":                     "3 Add one more",
		"<center>1</center>2</p>3</br>4":                                    "1\n2\n3\n4",
		"<code><span>x</span><span>2</span></code>":                         "x2",
		"<ruby>漢<rp>(<rt>kan<rp>)</ruby>":                                   "漢(kan)",
	})
}

func TestNeighbouringElementsStayApart(t *testing.T) {
	expectPages(t, map[string]string{
		"<span>200</span><span>g</span><span>flour</span><span>½</span><span>tsp</span>":                     "200 g flour ½ tsp",
		"<x-name>kettle</x-name><x-price>£24</x-price><x-off>-20%</x-off><span>3</span>":                     "kettle £24 -20% 3",
		"<a href=a>home</a><span>shop</span><b>cart</b><span>молоко</span>":                                  "home shop cart молоко",
		"<span>S</span><span>M</span><span>XL</span>":                                                        "S M XL",
		"<b>08:15</b><em>09:20</em> 4<i class=bath></i>2<svg><path/></svg>1":                                 "08:15 09:20 4 2 1",
		"<span>Pack of 6.</span><span>12 left</span><span>, or</span>":                                       "Pack of 6. 12 left, or",
		"<span>49<span>.</span></span><span>99</span> <span>5</span><span>,50</span>":                        "49.99 5,50",
		"<span>O</span><span>nce</span> <b>up</b><i>on</i> a <span lang=fr>caf</span><span lang=en>é</span>": "Once upon a café",
		"Donau&shy;schiff, 1<sup>1</sup>/<sub>2</sub> cups, m<sup>2</sup>/s":                                 "Donauschiff, 1 1/2 cups, m^2/s",
	})
}

func TestTablesOfPlainElementsAndIcons(t *testing.T) {
	expectPages(t, map[string]string{
		"<div role=table><div role=row><span role=columnheader>Stop</span><span role=columnheader>Sat</span><span role=columnheader>Sun</span></div>" +
			"<div role=row><div role=cell>Mill</div><div role=cell></div><div role=cell>9:00</div></div></div>End": "Stop | Sat | Sun\nMill | | 9:00\nEnd",
		"<table><td>Backup<td><i title=No></i><td><svg aria-label=Yes><path/></svg>": "Backup | [picture, not shown: No] | [picture, not shown: Yes]",
	})
}

func TestRaisedLoweredAndStruckText(t *testing.T) {
	expectPages(t, map[string]string{
		"10<sup>2</sup>3, 10<sup>-3</sup>, 2<sup>n+1</sup>":                                 "10^2 3, 10^-3, 2^(n+1)",
		"<sup>$</sup>49<sup> 99 </sup>each<sup></sup>":                                      "$49 ^99 each",
		"101<sub>2</sub> of CO<sub>2</sub>":                                                 "101_2 of CO_2",
		"<del>59</del><ins>49</ins> <s></s>":                                                "[struck out: 59] 49",
		`<span style="Text-Decoration: red line-through">5</span>4`:                         "[struck out: 5] 4",
		"<math><mfrac><mrow><mi>a</mi><mo>+</mo><mn>1</mn></mrow><mn>2</mn></mfrac></math>": "(a + 1)/2",
		"<math><msqrt><msup><mi>x</mi> <mn>2</mn></msup></msqrt></math>":                    "√(x^2)",
	})
}

func TestListsFieldsAndCode(t *testing.T) {
	expectPages(t, map[string]string{
		"<ol start=9><li>a<li value=20>b<li>c</ol>":                                      "9. a\n20. b\n21. c",
		"<ol reversed type=I><li>a<li>b</ol>":                                            "II. a\nI. b",
		"<ol><li><div></div><h3>Boil</h3>gently</ol>":                                    "1. ### Boil\ngently",
		"<font><ol><li>a</font><li><a name=b>b<li><a>c</ol>":                             "1. a\n2. b\n3. c",
		"<dl><dt>Size<dd>4<dd>5<dt>Weight<dd>6</dl>":                                     "Size\n: 4\n: 5\nWeight\n: 6",
		"a<pre>\n  <b>if</b> x:\n    <i>y</i><br>  z\n</pre>b":                           "a\n  if x:\n    y\n  z\nb",
		"Size<select><option>1<optgroup label=Big><option selected>2<option>3</select>4": "Size [options: 1; Big: 2 (selected); 3] 4",
		"<input type=HIDDEN value=a><input value=1><input value=2>":                      "1 2",
	})
}

func TestWhatIsHidden(t *testing.T) {
	expectPages(t, map[string]string{
		"<p hidden>no<p>yes": "yes",
		"<ul><li style='DISPLAY : none'>no<ul><li>no</ul><li>yes":              "- yes",
		"<img hidden alt=no><template><p>no</template>yes":                     "yes",
		"<dialog>no</dialog><svg><title>no</title></svg>yes":                   "yes",
		"<body style=display:none><p hidden=until-found>yes":                   "yes",
		"<table><tr hidden><td>no<tr><td>a<td style=visibility:hidden>no<td>c": "a | | c",
		strings.Repeat("<font>", 2*maxPageDepth) + "<script>no</script>yes":    "yes",
	})
}

func TestTables(t *testing.T) {
	long := strings.TrimSpace(strings.Repeat("word ", longestValue/4))
	expectPages(t, map[string]string{
		"<table><caption>Tea<tr><td>a|b<td> <td>c</tr>stray<td>d<td>e":                           "Tea\na\\|b | | c\nstray\nd | e",
		"<table><tr><td rowspan=2>a<td>b<td rowspan=3>c<tr><td>d<tr><td>e":                       "a | b | c\n(as above) | d | (as above)\ne | | (as above)",
		"<table><thead><tr><th rowspan=0>a<th>b<tr><th>c<tbody><tr><td>d<td>e":                   "a | b\n(as above) | c\nd | e",
		"<table><tr><th>a<th>b<th>c<tr><td><table><td>1<td><td>3<tr><td>4<td>5</table><td><td>z": "a | b | c\n[1; ; 3] [4; 5] | | z",
		"<table><td>Menu<td><h1>Tea</h1><table><td>a<td><td>c<tr><td>d<td>e<td>f":                "Menu\n# Tea\na | | c\nd | e | f",
		"<table><tr><td>Top<td>bar<tr><td>Menu<td><p>" + long + "<p>End":                         "Top | bar\nMenu\n" + long + "\nEnd",
		"<div><table><form><tr><td>a</div></form><td><p>1<p>2<tr><td>b<td>c":                     "a | 1 2\nb | c",
	})
}

func TestEachValueStaysInItsColumn(t *testing.T) {
	const rows, columns = 5, 5
	rapid.Check(t, func(t *rapid.T) {
		var taken [rows][columns]bool
		var values [][2]int
		var page strings.Builder
		page.WriteString("<table>")
		for row := range rows {
			page.WriteString("<tr>")
			for column := range columns {
				if taken[row][column] {
					continue
				}
				room := slices.Index(append(slices.Clone(taken[row][column:]), true), true)
				width, height := rapid.IntRange(1, room).Draw(t, "width"), rapid.IntRange(1, rows-row).Draw(t, "height")
				for i := range width * height {
					taken[row+i/width][column+i%width] = true
				}
				fmt.Fprintf(&page, "<td colspan=%d rowspan=%d>", width, height)
				if len(values) == 0 || rapid.Bool().Draw(t, "filled") {
					values = append(values, [2]int{row, column})
					fmt.Fprintf(&page, "r%dc%d", row, column)
				}
			}
		}
		got, _, _ := Page(source(page.String()), Origin{}, roomy)
		for _, value := range values {
			before, _, found := strings.Cut(got.Text, fmt.Sprintf("r%dc%d", value[0], value[1]))
			if !found || strings.Count(before[strings.LastIndex(before, "\n")+1:], "|") != value[1] {
				t.Fatalf("%v is misplaced in\n%s", value, got.Text)
			}
		}
	})
}

func TestLinks(t *testing.T) {
	const page = `<base href="/shop/"><a href="tea?q=a b#top">Green <b>tea</b></a><a href="tea?q=a b">Again</a><a href="/here">Self</a>
		<a href="mailto:ann@example.org">Mail</a><a hidden href="no">No</a><a href="//example.com/"><img alt="Logo"></a>`
	_, got, err := Page(source(page), Origin{Address: "https://example.org/here"}, roomy)
	want := []Link{{"Green tea", "https://example.org/shop/tea?q=a%20b"}, {"Logo", "https://example.com/"}}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
}
