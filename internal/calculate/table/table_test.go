package table

import (
	"fmt"
	"strings"
	"testing"
)

func spell(t *Table) string {
	var rows []string
	for i := range t.Len() {
		rows = append(rows, strings.Join(t.Row(i), "/"))
	}
	return strings.Join(rows, " ")
}

func TestATableIsTheSameHoweverItWasSaved(t *testing.T) {
	const want = "shop/euros A/1234.50 B/-2.25 C/3"
	titles := []string{"", "Statement\n", "Statement, March\n", "My bank_\n\n", "Account:_12345\nFrom:_1.3.2026\n", "Bank\nPeriod_March 2026\n__\n", "Balance_12\n\n"}
	footers := []string{"", "\n\n", "\nTotal_%s", "\n\n_%s\n", "\nSumme:_%s\nThank you", "\n\nPrinted by the bank"}
	for _, amounts := range [][4]string{
		{"1234.50", "-2.25", "3", "1235.25"},
		{"1234,50", "-2,25", "3", "1235,25"},
		{"1.234,50 €", "2,25- €", "3,- €", "1.235,25 €"},
		{"$1,234.50", "($2.25)", "$3", "$1,235.25"},
		{"1\u00a0234,50 kr", "−2,25 kr", "+3 kr", "1 235,25 kr"},
		{"CHF 1'234.50", "CHF -2.25", "CHF 3.-", "CHF 1'235.25"},
		{"1,234.50 CR", "2.25 DR", "3", "1,235.25"},
	} {
		for _, delimiter := range []string{",", ";", "\t"} {
			cells := amounts
			for i, cell := range cells {
				if strings.Contains(cell, delimiter) {
					cells[i] = `"` + cell + `"`
				}
			}
			for _, title := range titles {
				for _, footer := range footers {
					plain := title + fmt.Sprintf("shop_euros\nA_%s\n\n\"B\"_%s\nC_%s", cells[0], cells[1], cells[2]) + strings.ReplaceAll(footer, "%s", cells[3])
					for _, text := range []string{plain, "\ufeffsep=_\n" + plain, strings.ReplaceAll(plain, "\n", "__\r\n")} {
						text = strings.ReplaceAll(text, "_", delimiter)
						if got, err := Read(text, Options{}); err != nil {
							t.Fatalf("%q: %v", text, err)
						} else if spell(got) != want {
							t.Fatalf("%q: got %q", text, spell(got))
						}
					}
				}
			}
		}
	}
}

const workbook = "[sheet: May]\nCosts\nshop | euros | note\nA\\|B | 1.234 €\n| 2 | x\n[comment on A1] hm\n\n[sheet: June]\nshop | euros\nC | 5"

func TestShapesOfTables(t *testing.T) {
	for _, test := range []struct {
		text    string
		options Options
		want    string
	}{
		{text: "euros\n1,50\n2", want: "euros 1.50 2"},
		{text: "Costs\neuros\n1\n2", want: "euros 1 2"},
		{text: "A;1\nB;2", want: "column 1/column 2 A/1 B/2"},
		{text: "land,2025,2026\nA,1,2", want: "land/2025/2026 A/1/2"},
		{text: "name,age\nAnn,unknown\nBob,4", want: "name/age Ann/unknown Bob/4"},
		{text: "name,room\nAnn,Hall\nBob", want: "name/room Ann/Hall Bob/"},
		{text: "a,b\n\"x\ny, \"\"z\"\"\",1\n\"Big\" shop,2\n5\" nail,3", want: "a/b x\ny, \"z\"/1 \"Big\" shop/2 5\" nail/3"},
		{text: "a,b\nx;y,1\nz;w,2", want: "a/b x;y/1 z;w/2"},
		{text: "day;zip;n\n01.02.2026;01234;1.234\n2026-02-03;99999;0,5", want: "day/zip/n 01.02.2026/01234/1234 2026-02-03/99999/0.5"},
		{text: "a;b\nA;1,23,456.00\nB;1.5E+3\nC;-", want: "a/b A/123456.00 B/1.5E+3 C/0"},
		{text: "a;b\nA;1,234", options: Options{Decimal: "."}, want: "a/b A/1234"},
		{text: "a;b\nA;41\nTotal;40\nB;7\nTotal;55", want: "a/b A/41 Total/40 B/7 Total/55"},
		{text: "a,b\nRent,900\nSubtotal,900\nMilk,3\nBread,2\nSubtotal,5\nTotal,905", want: "a/b Rent/900 Milk/3 Bread/2"},
		{text: "a;b\nA;1\nB;2\nSubtotal;3\na;b\nC;4\nSubtotal;4\nGrand total;7", want: "a/b A/1 B/2 C/4"},
		{text: workbook, options: Options{Sheet: "may"}, want: "shop/euros/note A|B/1.234/ /2/x"},
		{text: workbook, options: Options{Sheet: "2"}, want: "shop/euros C/5"},
		{text: "# Bill\nHello, you\nitem | price\nTea | 2,50\nGift\nPie | 3\nBye, then", want: "item/price Tea/2.50 Gift/ Pie/3"},
		{text: "| a | b |\n|---|--:|\n| x | 1 |", want: "a/b x/1"},
		{text: "a|b\nx|1\ny|2", want: "a/b x/1 y/2"},
	} {
		if got, err := Read(test.text, test.options); err != nil {
			t.Errorf("%q: %v", test.text, err)
		} else if spell(got) != test.want {
			t.Errorf("%q: got %q", test.text, spell(got))
		}
	}
}

func TestDoubtsAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		"a;b\nA;1,234\nB;2":               `"1,234" is ambiguous`,
		"a;b\nA;1.234":                    `"1.234" is ambiguous`,
		"a,b\nA,2.500\nB,800":             `"2.500" is ambiguous`,
		"a;b\n03.01.;1.250\n04.01.;800":   `"1.250" is ambiguous`,
		"a;b\nA;1\nB;2\nSubtotal;4\nC;1":  "may be a total",
		"a,b\nA,1,50\nB,2,25":             "more cells than the header",
		"a,b\nA,1\nB,2\nC,1,234":          "more cells than the header",
		workbook:                          `1 "May", 2 "June"`,
		"a | b\nx | 1\nand\nc | d\ny | 2": `2 "c | d"`,
		"a;b\nA;$1\nB;€2":                 "mixes $ and €",
		"a;b\nA;1\nB;2\nTotal;4":          "may be a total",
	} {
		got, err := Read(text, Options{})
		said := fmt.Sprint(err)
		if err == nil {
			said = fmt.Sprint(got.Notes)
		}
		if !strings.Contains(said, want) {
			t.Errorf("%q: got %s", text, said)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(workbook)
	f.Add("sep=;\nTitle\na;b\n\"x\";(1.234,5 €)\nTotal;1e+3")
	f.Add("| a | b |\n|---|--:|\n| x | 1 |")
	f.Fuzz(func(t *testing.T, text string) {
		got, err := Read(text, Options{})
		for i := 0; err == nil && i < got.Len(); i++ {
			if len(got.Row(i)) != got.Width || got.Width == 0 {
				t.Fatalf("row %d is %q", i, got.Row(i))
			}
		}
	})
}
