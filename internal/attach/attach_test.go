package attach

import (
	"encoding/csv"
	"strings"
	"testing"

	"lull/bot/contract"
	"lull/internal/upload"
)

func TestNamesOfText(t *testing.T) {
	long := strings.Repeat("a", 146)
	for name, want := range map[string]string{
		"../plan.csv": "plan.csv", `C:\me\main.go`: "main.go", "app.js": "app.js", "run.sh": "run.sh", "Größe 表.MD": "Größe 表.MD",
		"": "file.txt", "..": "file.txt", "dir/": "file.txt", ".env": "env.txt", "notes": "notes.txt", "v1.2": "v1.2.txt", "Dr. No": "Dr. No.txt",
		"report.PDF": "report.PDF.txt", "a.docx": "a.docx.txt", "a.exe": "a.exe.txt", "a.bat. ": "a.bat.txt", "a.desktop": "a.desktop.txt",
		"a\u202etxt.lnk": "atxt.lnk.txt", "a.e\u200bxe": "a.exe.txt", "a\x00\nb:c.md": "a b_c.md", "\u200b.hidden.md": "hidden.md",
		long + ".exe" + long: long + ".exe.txt", long + long + ".py": long + "aaaa.py",
	} {
		if got, err := Text(name, "x"); err != nil || got.Name != want || got.Kind != contract.Document || string(got.Data) != "x" {
			t.Errorf("%q: got %q, %v", name, got.Name, err)
		}
	}
}

func TestEmptyFilesAreRefused(t *testing.T) {
	for _, content := range []string{"", " \n", byteOrderMark} {
		if _, err := Text("a.txt", content); err == nil {
			t.Errorf("%q was taken", content)
		}
	}
	if _, err := Bytes("a.png", nil); err == nil {
		t.Error("no bytes were taken")
	}
}

func TestTables(t *testing.T) {
	const same = ""
	for content, want := range map[string]string{
		"day,dish\nMonday,=tulip()\n":                      "day,dish\nMonday,'=tulip()\n",
		"a;b\r\n@SUM(A1);-2+3\r\n+cmd|x; =1":               "a;b\r\n'@SUM(A1);'-2+3\r\n'+cmd|x; '=1",
		"a|b\n-A1|x":                                       "a|b\n'-A1|x",
		`"=A(""x"",1)",""=2`:                               `"'=A(""x"",1)",""'=2`,
		"a,b\nx;=1,y\t+F(2)":                               "a,b\nx;'=1,y\t'+F(2)",
		"Title\n\"a,b,c\";d\n1;-A1":                        "Title\n\"a,b,c\";d\n1;'-A1",
		"-5,+1 (555) 123-4567,-1.5e-3,-12%,-$4,-,x (y)":    same,
		"+49 30/1234 x12;-1.234,50;\"-1 000\"\n-5;Bob (a)": same,
		"a,b\n1,\"list:\n- eggs\n- milk, -ish\"":           same,
		"a,b\nx=1,me@example.org":                          same,
		"sep=;\na;b":                                       same,
		"sep=:\na:=1":                                      "a:=1",
		"sep=;\nä;b":                                       "\ufeffä;b",
		"Größe,＝1":                                         "\ufeffGröße,'＝1",
		"\ufeff=1,ä":                                       "\ufeff'=1,ä",
	} {
		if want == same {
			want = content
		}
		if got, _ := Text("a.CSV", content); string(got.Data) != want || got.MediaType != "text/csv" {
			t.Errorf("%q: got %q", content, got.Data)
		}
	}
	for name, want := range map[string]string{"a.tsv": "-1,5\t'-A1", "a.txt": "-1,5\t-A1"} {
		if got, _ := Text(name, "-1,5\t-A1"); string(got.Data) != want {
			t.Errorf("%s: got %q", name, got.Data)
		}
	}
}

func FuzzText(f *testing.F) {
	f.Add("../a.exe", "a,\"=b\";=c\n\t=d|\"\"\"e")
	f.Fuzz(func(t *testing.T, name, content string) {
		file, err := Text(name, content)
		if err != nil {
			return
		}
		if sent := upload.Name(&file, ""); extensionOf(sent) == "" || among(runnable, extensionOf(sent)) || strings.ContainsAny(file.Name, "/\\\n") || file.Name[0] == '.' {
			t.Errorf("the name is %q", file.Name)
		}
		table, _ := Text("a.csv", content)
		for _, separator := range separators {
			reader := csv.NewReader(strings.NewReader(strings.TrimPrefix(string(table.Data), byteOrderMark)))
			reader.Comma, reader.FieldsPerRecord = separator, -1
			rows, _ := reader.ReadAll()
			for _, row := range rows {
				for _, cell := range row {
					if strings.HasPrefix(cell, "=") {
						t.Errorf("%q has the cell %q", table.Data, cell)
					}
				}
			}
		}
	})
}

func TestBytes(t *testing.T) {
	const png, zip, program = "\x89PNG\r\n\x1a\n\x00", "PK\x03\x04\x00", "MZ\x90\x00"
	for _, c := range []struct{ name, data, want string }{
		{"", png, "photo picture.png image/png"},
		{"data:image/png;base64,AA/BB", png, "photo picture.png image/png"},
		{"https://me:secret@host.example/a/My%20Fox.JPEG?key=se/cret#x", "\xff\xd8\xff\x00", "photo My Fox.JPEG image/jpeg"},
		{"shot.exe", "RIFF\x00\x00\x00\x00WEBPVP8 ", "photo shot.exe.webp image/webp"},
		{"https://me:secret@host.example", "%PDF-1.4", "document file.pdf application/pdf"},
		{"file:///tmp/..%2F.a.png", "BMW is text", "document a.png.txt text/plain"},
		{"a.gif", "GIF89a\x01\x00", "document a.gif image/gif"},
		{"a.docx", zip, "document a.docx application/zip"},
		{"", zip, "document file.zip application/zip"},
		{"setup.exe", program, "document setup.exe.bin application/octet-stream"},
		{"a.csv", "\xff\xfe=\x001\x00", "document a.csv.txt text/plain"},
		{"a.csv", "Gr\xf6\xdfe,1", "document a.csv text/csv"},
	} {
		file, err := Bytes(c.name, []byte(c.data))
		if got := string(file.Kind) + " " + file.Name + " " + file.MediaType; err != nil || got != c.want || string(file.Data) != c.data {
			t.Errorf("%q: got %s, %v", c.name, got, err)
		}
	}
	if file, _ := Bytes("a.csv", []byte("a,=1")); string(file.Data) != "a,'=1" {
		t.Errorf("a tool's table is %q", file.Data)
	}
}
