package rank

import (
	"slices"
	"strings"
	"testing"
)

func TestBest(t *testing.T) {
	texts := []string{
		"getTides: the times of high water",
		"water_plants: waters the plants in the garden",
		"the the the the",
		"Café menus",
		"查询天气",
		"turn_off",
		"turn_on",
	}
	for query, want := range map[string][]int{
		"high water": {0, 1},
		"the tide":   {0},
		"the":        {2, 1},
		"turn it on": {6, 5},
		"PLANT":      {1},
		"cafe menu":  {3},
		"明天天气":       {4},
		"nothing":    nil,
		"":           nil,
	} {
		if got := Best(query, texts, 2); !slices.Equal(got, want) {
			t.Errorf("%q: got %v, want %v", query, got, want)
		}
	}
}

func finds(query, text string) bool { return len(Best(query, []string{text}, 1)) > 0 }

func TestFormsOfAWordFindEachOther(t *testing.T) {
	for _, pair := range [][2]string{
		{"plumbers", "Plumber"}, {"run", "running"}, {"hike", "hiking"}, {"cities", "city"}, {"3d", "3D"}, {"wifi", "WiFi"}, {"iphone", "iPhone"},
		{"STRASSE", "Straße"}, {"Häuser", "Haus"}, {"Rechnung", "Stromrechnungen"}, {"Zahnarzt", "Zahnarzttermin"}, {"Mueller", "Müller"},
		{"cafe\u0301", "CAFÉ"}, {"ｐｉｎ１２", "PIN12"}, {"oﬃce", "office"}, {"Ver\u00adtrag", "Vertrag"}, {"ΟΔΟΣ", "οδός"}, {"İzmir", "ızmır"},
		{"canción", "canciones"}, {"l'hôtel", "hotels"}, {"coeur", "cœur"}, {"reunião", "reuniões"}, {"beli", "membeli"}, {"buku", "bukunya"},
		{"ёлка", "ЕЛКИ"}, {"дом", "домами"}, {"сантехник", "сантехнику"}, {"квиток", "квитки"}, {"п'ятниця", "пʼятницю"},
		{"كتاب", "بالكِتَاب"}, {"مدرسة", "المدرسه"}, {"أحمد", "احمد"}, {"٢٥", "25"}, {"घर", "घरों"}, {"किताब", "किताबें"},
		{"വീട്", "വീട്ടിൽ"}, {"പുസ്തകം", "പുസ്തകങ്ങളിൽ"}, {"പാൽ", "പാലിന്റെ"}, {"പാല്\u200d", "പാൽ"},
		{"猫", "我的猫很可爱"}, {"密码", "wifi密码是什么"}, {"パスワード", "ﾊﾟｽﾜｰﾄﾞを忘れた"}, {"รหัสผ่าน", "ฉันลืมรหัสผ่านแล้ว"}, {"학교", "학교에서"},
	} {
		if !finds(pair[0], pair[1]) || !finds(pair[1], pair[0]) {
			t.Errorf("%q and %q do not find each other", pair[0], pair[1])
		}
	}
}

func TestOtherWordsDoNotMatch(t *testing.T) {
	for _, pair := range [][2]string{{"car", "carpet"}, {"art", "party"}, {"1234", "12345"}, {"poet", "pot"}, {"theme", "the"}, {"кот", "который"}, {"天气", "明年"}, {"แมว", "หมา"}} {
		if finds(pair[0], pair[1]) {
			t.Errorf("%q finds %q", pair[0], pair[1])
		}
	}
}

func TestTheCloserWordWins(t *testing.T) {
	if got := Best("paint", []string{"paintbrush", "painted", "paint"}, 3); !slices.Equal(got, []int{2, 1, 0}) {
		t.Errorf("got %v", got)
	}
}

func TestTelling(t *testing.T) {
	for query, want := range map[string]bool{
		"Thanks a lot!": false, "ok 👍": false, "vielen Dank": false, "большое спасибо": false, "好的，谢谢": false, "നന്ദി": false, "ขอบคุณครับ": false, "": false,
		"thanks, and the rent?": true, "when did he die": true, "房租": true, "42": true,
	} {
		if New(query).Telling() != want {
			t.Errorf("%q: want %t", query, want)
		}
	}
}

func TestInContext(t *testing.T) {
	s := New("plumber price")
	for text := range strings.SplitSeq("price a b c d e f plumber price g h i", " ") {
		s.Add(text)
	}
	if got, want := s.InContext(10), []int{7, 6, 8, 9, 0, 1}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestALongQueryKeepsItsEnd(t *testing.T) {
	var query strings.Builder
	for r := range rune(3 * maxQueryWords) {
		query.WriteString(string('一'+r) + " ")
	}
	if !finds(query.String()+"plumber", "plumber") {
		t.Error("the last word was lost")
	}
}

func FuzzATextFindsItself(f *testing.F) {
	f.Add("Straße 天气です ก็ \u0301\xff ½ ال")
	f.Fuzz(func(t *testing.T, text string) {
		if finds(text, text) == New(text).Empty() {
			t.Errorf("%q does not find itself", text)
		}
	})
}
