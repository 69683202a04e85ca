package web

import "testing"

func TestAGivenAddressIsFoundAsItWasGiven(t *testing.T) {
	const page = "https://a.example/soup"
	for _, test := range []struct{ text, asked, want string }{
		{"see " + page, page, page},
		{"see " + page + ".", page, page},
		{"see " + page, " " + page + ". ", page},
		{"(see:" + page + ")!", page, page},
		{"**<" + page + ">**", page, page},
		{"*" + page + "*👍", page, page},
		{"[https://b.example](" + page + "), then", page, page},
		{"https://b.example," + page, page, page},
		{"看看" + page + "这个。", page, page},
		{page + "#leeks", page, page},
		{page, page + "#my-secret", page},
		{page, "a.example/soup", page},
		{page, "HTTP://A.Example/s%6Fup", page},
		{"is a.example/soup good?", page, page},
		{"a.example", "https://a.example/", "https://a.example"},
		{"nas:8080/soup", "http://nas:8080/soup", "http://nas:8080/soup"},
		{page, "https://my-secret@a.example/soup", page},
		{"(https://a.example/Go_(game)).", "https://a.example/Go_(game)", "https://a.example/Go_(game)"},
		{"https://a.example/Jr.", "https://a.example/Jr.", "https://a.example/Jr."},
		{"https://a.example/суп?q=a+b", "https://a.example/%D1%81%D1%83%D0%BF?q=a%20b", "https://a.example/%D1%81%D1%83%D0%BF?q=a+b"},
	} {
		got, ok := findGiven(test.asked, []string{"hello", test.text})
		if !ok || got.String() != test.want {
			t.Errorf("%q in %q: got %v", test.asked, test.text, got)
		}
	}
}

func TestAnAddressOfTheModelsOwnMakingIsNotFound(t *testing.T) {
	given := []string{"https://a.example/soup?id=12 https://b.example/go?to=https://c.example/x bob@d.example my router https://e.example/wiki/中文"}
	for _, asked := range []string{
		"https://a.example", "https://a.example/soup", "https://a.example/soup?id=1", "https://a.example/soup?id=123",
		"https://a.example/soup?id=12&note=tulip", "https://a.example/SOUP?id=12", "https://tulip.a.example/soup?id=12",
		"https://a.example:8080/soup?id=12", "https://a.example@f.example/soup?id=12", "https://example/soup?id=12",
		"https://c.example/x", "d.example", "http://router", "https://e.example/wiki/", "ftp://a.example/soup?id=12", "", ".", "://",
	} {
		if got, ok := findGiven(asked, given); ok {
			t.Errorf("%q was found as %v", asked, got)
		}
	}
}

func FuzzOnlyWebAddressesAreFound(f *testing.F) {
	f.Add("see (https://a.example/soup).", "a.example/soup")
	f.Fuzz(func(t *testing.T, text, asked string) {
		got, ok := findGiven(asked, []string{text})
		if ok && (got.Fragment != "" || got.Scheme != "http" && got.Scheme != "https") {
			t.Errorf("%q in %q is %v", asked, text, got)
		}
	})
}
