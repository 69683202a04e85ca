package calculate

import (
	"strings"
	"testing"
	"time"
)

func script(code string, documents ...Document) Script {
	return Script{Code: code, Now: time.Date(2026, 12, 31, 23, 30, 0, 0, time.UTC), Zone: "Europe/Madrid", Documents: documents}
}

var everydayPython = map[string]string{
	"2 + 2":        "4",
	"print(1)\n\n": "1",
	"```python\n  x = 1_000\n  x # it's a lot\n```":                   "1000",
	"print(2**10, -2**2, 2**-1, 2**3**2, 2 * 3**2, (1+1)**.5**0 + 1)": "1024 -4 0.5 512 18 3.0",
	"x = [3]\nx[0] **= 1 + 1\nprint(x[0]**abs(-2), 10**20, 1e3**2)":   "81 100000000000000000000 1000000.0",
	"def f(**k): return k\nprint(f(**{'a': '**'}))":                   `{"a": "**"}`,
	"print(pow(2, 10, 7), divmod(7, 2), 7 / 2, 7 // 2, -7 % 3)":       "2 (3, 1) 3.5 3 2",

	"print(0.1 + 0.2, [0.1 * 3], {'a': 1.1 * 1.1}, 0.1 + 0.2 - 0.3, 100000.1 - 100000, 1234567.5)": `0.3 [0.3] {"a": 1.21} 0.0 0.1 1234567.5`,
	"t = 0\nfor i in range(50000): t += 19.99 * 3\nprint(t, sum([0.01] * 12345), 1/3 + 1/3 + 1/3)": "2998500.0 123.45 1.0",
	"print(round(2.675, 2), round(2.5), round(-1.4), round(1250, -2), round(7, 2))":                "2.68 3 -1 1300 7",

	`x = 1234.5; print(f"{x:,.2f} {x:>9.1f}|{'a':<3}|{7:03d} {.256:.1%} {{x}} {x=} {x:.{1+2}f} {2**3}")`: "1,234.50    1234.5|a  |007 25.6% {x} x=1234.5 1234.500 8",
	`print("%.2f %5d%% %-3s| %s %05.1f" % (1.005, 3, "a", 0.1 * 3, -2), "%(a)s" % {"a": 1})`:             "1.01     3% a  | 0.3 -02.0 1",
	`print("{:.2f} {n:+,} {!r}".format(2, "a", n=10**6), format(255, "x"), "7".zfill(3))`:                `2.00 +1,000,000 "a" ff 007`,
	"print(f'a{1}'\n  'b', end='!')": "a1b!",

	"print(sum(x * x for x in range(4) if x), sum(x > 1 for x in [1, 2, 3]), next((x for x in [] if x), 9))": "14 2 9",
	"x = None\nprint(x is None, x is not None, {1, 1}, len({c for c in 'aab'}))":                             "True False {1} 2",
	"n = 0\nwhile n < 3:\n  n += 1\ndef f(n): return n * f(n - 1) if n else 1\nf(n)":                         "6",
	"a = [1, 3, 2]\na.sort(reverse=True)\nprint(a, a.count(3), list(map(str, a)), max([], default=0))":       `[3, 2, 1] 1 ["3", "2", "1"] 0`,
	"s = 'añob'\nprint(len(s), s[::-1], s[1], s[s.find('o'):], sorted('ba'), max(1, 2))":                     `4 boña ñ ob ["a", "b"] 2`,
	"sum = sum([1, 2])\nprint(sum, isinstance(sum, (int, float)), int(' 12.00'), float('$1,234.50'))":        "3 True 12 1234.5",

	"from collections import defaultdict, Counter\nd = defaultdict(float)\nd['a'] += 1\nprint(d, 'b' in d, dict(d), Counter('abb').most_common(1))": `{"a": 1.0} False {"a": 1.0} [("b", 2)]`,
	"import math as m, statistics\nfrom math import *\nprint(m.sqrt(9), floor(2.5), comb(5, 2), log10(1000), isqrt(99), statistics.median([4, 1]))": "3.0 2 10 3.0 9 2.5",

	"import datetime\nprint(datetime.date.today(), datetime.datetime.now(), date.today().weekday())":                                  "2027-01-01 2027-01-01 00:30:00 4",
	"from datetime import (date,\n timedelta as td)\nprint(f'{date(2024, 2, 28) + td(days=2):%A %d %B}')":                             "Friday 01 March",
	"print((date(2026, 1, 1) - date(1500, 1, 1)).days, timedelta(hours=25) * 2, timedelta(1) / timedelta(hours=6))":                   "192118 2 days, 2:00:00 4.0",
	"d = datetime.strptime('5/3/2026', '%d/%m/%Y')\nprint(d.date(), d < datetime.now(), d.replace(day=9).strftime('%b %-d'))":         "2026-03-05 True Mar 9",
	"print(date.fromisoformat('2026-03-05').isocalendar()[1], calendar.monthrange(2024, 2), datetime.strptime('20260305', '%Y%m%d'))": "10 (3, 29) 2026-03-05 00:00:00",
}

func TestEverydayPythonRuns(t *testing.T) {
	for code, want := range everydayPython {
		if got, err := Run(script(code)); got != want || err != nil {
			t.Errorf("%s\ngot %q, %v; want %q", code, got, err, want)
		}
	}
}

func TestAnErrorSaysWhereAndWhatToWrite(t *testing.T) {
	documents := []Document{{Name: "a.csv", Text: "x;y\nA;1.234,5\nB;"}, {Name: "long.csv", Text: "x,y\nA,1", Cut: true}}
	for code, want := range map[string]string{
		"x = 1\ntry:\n  x = 2":                     "line 2: try is not supported; test first",
		"from math import (e,\n pi)\nprint(1 / 0)": "line 3: floating-point division by zero",
		"import os":                  "line 1: there is no module os",
		"open('a.csv')":              "rows(name)",
		"load('x', 'y')":             "load not implemented",
		"1 < 2 < 3":                  "write a < b and b < c",
		"print((1)":                  "line 1: ( is never closed",
		"x = 1":                      "printed nothing",
		"\nmath.sqrt(-1)":            "line 2: fail: a negative number",
		"date(2026, 2, 30)":          "there is no 2026-02-30",
		"timedelta(months=1)":        "use replace",
		"9**9**9":                    "too large",
		"def f(): return f()\nf()":   "recursion is too deep",
		"while True: print('more')":  "printed more than 4000 bytes",
		"while True: pass":           "line 1: the script ran too long",
		"rows('b.csv')":              `only "a.csv", "long.csv"`,
		"rows('long.csv')":           "cut short",
		"int(rows('a.csv')[1][1])":   "use float",
		"float(rows('A.csv')[2][1])": "skip empty cells",
		"float(rows('a.csv')[1][1].replace('.', ''))": "without replace",
		strings.Repeat("1+", maxCode):                 "longer than",
	} {
		if got, err := Run(script(code, documents...)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.50s\ngot %q, %v; want %q", code, got, err, want)
		}
	}
}

func TestWhatRowsLeavesOutIsToldAfterTheResult(t *testing.T) {
	got, err := Run(script("rows = rows('a', partial=True)\nsum(int(r[1]) for r in rows[1:])", Document{Name: "a", Text: "x,y\nA,1\nB,2\nTotal,3\nC,1", Cut: true}))
	if err != nil || !strings.HasPrefix(got, "3\nNote: ") || !strings.Contains(got, "Total,3") || !strings.Contains(got, "only the beginning") {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestALargeTableIsSlicedLikeAList(t *testing.T) {
	const code = "r = rows('a')\nl = list(r)\nprint(type(r), [list(r[a:b:c]) == l[a:b:c] for a, b, c in [(1, 9, 3), (9, 1, -3), (5, 2, 1), (-2, None, 1)]], r[-1])"
	got, err := Run(script(code, Document{Name: "a", Text: "x,y\nA,1\nB,2\n" + strings.Repeat("C,3\nD,4\nE,5\n", 9000)}))
	if want := `rows [True, True, True, True] ["E", "5"]`; got != want {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestAMailsAttachmentsAreDocumentsOfTheirOwn(t *testing.T) {
	mail := Document{Name: "mail.eml", Cut: true, Text: "Subject: Costs\n\n[attachment \"jan.csv\"]\nx,y\nA,1\n[end of \"jan.csv\"]\n\n" +
		"[attachment \"a.zip\", not read: no]\n\n[attachment \"Feb.csv\"]\nx,y\nB,20\n[end of \"Feb.csv\"]\n\n" +
		"[attachment \"mar.csv\"]\nx,y\nC,3\n[not all of \"mar.csv\" was read]"}
	for code, want := range map[string]string{
		"rows('jan.csv')[1:] + rows('feb.csv')[1:]": `[["A", "1"], ["B", "20"]]`,
		"rows('mar.csv')":                "cut short",
		"rows('mail.eml', partial=True)": `name one of its attachments: "jan.csv", "Feb.csv", "mar.csv"`,
	} {
		if got, err := Run(script(code, mail)); got != want && (err == nil || !strings.Contains(err.Error(), want)) {
			t.Errorf("%s: got %q, %v", code, got, err)
		}
	}
}

func FuzzRun(f *testing.F) {
	for code := range everydayPython {
		f.Add(code)
	}
	f.Fuzz(func(t *testing.T, code string) {
		if strings.Contains(code, "range") || strings.Contains(code, "while") {
			t.Skip("only the child bounds a script's memory")
		}
		if got, err := Run(script(code)); len(got) > defaultOutput || err != nil && len(err.Error()) > 5*maxErrorRunes {
			t.Errorf("got %q, %v", got, err)
		}
	})
}
