package bot_test

import (
	"archive/zip"
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"lull/bot"
	"lull/bot/contract"
	"lull/internal/document"
	"lull/internal/tool"
)

const keyLine = "The spare key lies under the " + tulip + "."

// lease is far too long for a prompt, and has the word only near its end.
var lease = strings.Repeat("The tenant pays on time and keeps the rooms clean.\n", 900) + keyLine + "\nSee https://example.org/keys\n" +
	strings.Repeat("Both parties have signed.\n", 100)

// withDocuments starts a bot that has the tools for documents, and a read_page that finds the lease.
func (w *world) withDocuments() *process {
	w.withHousehold()
	w.options.Tools.Calculator, w.options.Tools.Documents = true, document.NewReader()
	w.options.Tools.Web = []tool.Tool{{
		ToolSpec: contract.ToolSpec{Name: "read_page", Parameters: "{}"}, Origin: contract.FromWeb,
		Opens: func(c tool.Call) bool { return strings.Contains(fmt.Sprint(c.Given), "example.org/keys") },
		Run: func(context.Context, tool.Call) (tool.Result, error) {
			whole := contract.WholeText{Name: "https://example.org/lease", Origin: contract.FromWeb, Abridged: true, Text: lease}
			return tool.Result{Text: lease[:100], Whole: &whole}, nil
		},
	}}
	w.onGo()
	return w.start()
}

func (w *world) sendDocument(name, content string) bot.Message {
	m := w.sendFile(bot.File{Kind: bot.Document, Name: name}, content)
	wait(10 * s)
	return m
}

// use has the model take steps in ann's chat.
func (w *world) use(steps ...string) {
	w.onGo(steps...)
	w.talk("ann", "go")
}

func (w *world) expectPassage(comes bool) {
	w.t.Helper()
	w.talk("ann", "where are the spare keys?")
	equal(w.t, "the passage's coming", strings.Contains(w.lastReplyCall().burst(), keyLine), comes)
}

const readKey = `read_document {"name":"lease","query":"spare key"}`

func calculation(code string) string { return fmt.Sprintf(`calculate {"code":%q}`, code) }

func TestADocumentIsErasedWithItsCopies(t *testing.T) {
	type erasure func(*world, *process, bot.Message)
	replace := func(caption string) erasure {
		return func(w *world, _ *process, m bot.Message) {
			m.Files, w.files["other"] = []bot.File{{Kind: bot.Document, Name: "other.txt", Ref: "other"}}, "rose"
			w.edit(m, caption)
		}
	}
	forEach(t, map[string]erasure{
		"deletion":                       func(w *world, _ *process, m bot.Message) { w.push(bot.Deletion{Chat: m.Chat, ID: m.ID}) },
		"another file and caption":       replace("this one"),
		"another file, the same caption": replace(""),
		"/forget":                        func(w *world, _ *process, _ bot.Message) { w.talk("ann", "/forget") },
		"retention, before the calls": func(w *world, p *process, _ bot.Message) {
			p.stop()
			time.Sleep(20 * time.Hour)
			w.start()
		},
	}, func(w *world, erase erasure) {
		w.options.Retention = 24 * time.Hour
		p := w.withDocuments()
		m := w.sendDocument("lease.txt", lease)
		p.stop()
		time.Sleep(10 * time.Hour)
		p = w.start()
		w.expectPassage(true)
		w.use(readKey, calculation(`print([l for l in text("lease.txt").split("\n") if "spare" in l])`))
		w.expectResults("~"+keyLine, "~"+keyLine)
		w.talk("ann", "/new")
		w.expectOnDisk(tulip, true)
		erase(w, p, m)
		wait(10 * s)
		w.expectOnDisk(tulip, false)
	})
}

func TestACutPageIsReadOnAndErasedWithItsQuestion(t *testing.T) {
	inWorld(t, func(w *world) {
		w.withDocuments()
		w.onGo("read_page", readKey)
		m := w.talk("ann", "go")
		w.expectResults("~read_document has the rest", "~"+keyLine)
		equal(t, "read_document's being offered at first", slices.Contains(w.model.history()[0].offered(), "read_document"), false)
		equal(t, "read_document's being offered then", slices.Contains(w.model.history()[1].offered(), "read_document"), true)
		w.expectPassage(true)
		w.push(bot.Deletion{Chat: m.Chat, ID: m.ID})
		wait(10 * s)
		w.expectOnDisk(tulip, false)
	})
}

func TestAShortDocumentBringsItsToolOnceItHasLeftThePrompt(t *testing.T) {
	inWorld(t, func(w *world) {
		w.withDocuments()
		isOffered := func() bool { return slices.Contains(w.lastReplyCall().offered(), "read_document") }
		w.sendDocument("note.txt", keyLine)
		w.talk("ann", "and?")
		equal(t, "its being offered beside the document", isOffered(), false)
		w.talk("ann", "/new")
		w.sendDocument("other.txt", "a rose")
		equal(t, "its being offered after /new", isOffered(), true)
		w.talk("ann", "/forget")
		w.sendDocument("lease.txt", lease)
		equal(t, "its being offered with a long one", isOffered(), true)
	})
}

func TestAPageThatIsReadAgainReplacesItsOldText(t *testing.T) {
	inWorld(t, func(w *world) {
		w.withDocuments()
		w.use("read_page")
		w.use("read_page")
		w.expectPassage(true)
		equal(t, "copies of the passage", strings.Count(w.lastReplyCall().burst(), keyLine), 1)
		w.expectInPrompt("as it was when last read]", 1)
	})
}

func TestFilesOfOneNameCanAllBeRead(t *testing.T) {
	inWorld(t, func(w *world) {
		w.withDocuments()
		w.sendDocument("bank.csv", "shop,euros\nJanuary,1\n")
		w.sendDocument("Bank.csv", "shop,euros\nFebruary,20\n")
		w.use(calculation(`rows("bank.csv")[1][1]`), calculation(`rows("bank.csv (earlier 1)")[1][1]`))
		w.expectResults("20\nNote: an earlier file of that name is \"bank.csv (earlier 1)\".", "1")
	})
}

func TestPassagesOutlastASummaryButNotAFreshStart(t *testing.T) {
	inWorld(t, func(w *world) {
		w.withDocuments()
		w.sendDocument("lease.txt", lease)
		w.expectInPrompt(tulip, 0)
		w.expectInPrompt("[more of the beginning", 1)
		w.talkUntilSummary(0)
		w.expectPassage(true)
		equal(t, "the beginning's staying", strings.Contains(w.lastReplyCall().flat(), "[Beginning:]"), false)
		w.talk("bob", "where are the spare keys?")
		w.expectInPrompt(tulip, 0)
		w.talk("ann", "/new")
		w.expectPassage(false)
		w.use(readKey)
		w.expectResults("~" + keyLine)
	})
}

func TestPassagesGiveWayToAPageThatTheModelAsksFor(t *testing.T) {
	inWorld(t, func(w *world) {
		w.withDocuments()
		w.sendDocument("lease.txt", lease)
		w.onGo(`read_document {"name":"lease.txt","page":2}`)
		w.talk("ann", "go to the tenant and the rooms")
		page := w.lastReplyCall().results()[0].Result
		equal(t, "the page's being whole", len(page) > 2900 && !strings.Contains(page, "…"), true)
		equal(t, "the prompt's fitting", len(w.lastReplyCall().flat()) <= 3072*3, true)
	})
}

func TestWhatComesOfADocumentIsForeign(t *testing.T) {
	afresh := func(steps ...string) func(*world) {
		return func(w *world) {
			w.talk("ann", "/new")
			w.use(steps...)
		}
	}
	type scene struct {
		play func(*world)
		want string
	}
	const asks = "~May I run order"
	forEach(t, map[string]scene{
		"passages": {func(w *world) {
			w.talkUntilSummary(0)
			w.use("order")
			w.expectLast("ann", "done")
			w.talk("ann", "go for the spare key")
		}, asks},
		"a page of it":            {afresh(readKey, "order"), asks},
		"what a script prints":    {afresh(calculation(`print(text("lease.txt")[:50])`), "order"), asks},
		"a script's error":        {afresh(calculation(`fail(text("lease.txt")[:50])`), "order"), asks},
		"a script that read none": {afresh(calculation(`print(6*7)`), "order"), "done"},
		"an item copied from a script's result": {func(w *world) {
			afresh(calculation(`print(text("lease.txt")[:50])`), `use_list {"name":"a","add":["order tulips"]}`)(w)
			afresh(`use_list {}`, "order")(w)
		}, asks},
		"the only link on a page": {afresh(readKey, "read_page"), "~May I run read_page"},
	}, func(w *world, c scene) {
		p := w.withDocuments()
		w.options.Tools.Lists = true
		p.applyOptions()
		w.sendDocument("lease.txt", lease)
		c.play(w)
		w.expectLast("ann", c.want)
	})
}

func inUTF16(text string) string {
	encoded := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(text)) {
		encoded = append(encoded, byte(unit), byte(unit>>8))
	}
	return string(encoded)
}

// workbook has one sheet, with a title above these rows.
func (w *world) workbook(rows ...[2]string) string {
	const space = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
	relation := func(kind, target string) string {
		return fmt.Sprintf(`<Relationships><Relationship Id="a" Type="%s/%s" Target=%q/></Relationships>`, space, kind, target)
	}
	cell := func(text string) string { return `<c t="inlineStr"><is><t>` + text + `</t></is></c>` }
	var sheet strings.Builder
	sheet.WriteString("<row>" + cell("Spending") + "</row><row>" + cell("shop") + cell("euros") + "</row>")
	for _, row := range rows {
		sheet.WriteString("<row>" + cell(row[0]) + "<c><v>" + row[1] + "</v></c></row>")
	}
	var file strings.Builder
	archive := zip.NewWriter(&file)
	for name, content := range map[string]string{
		"_rels/.rels":                relation("officeDocument", "xl/workbook.xml"),
		"xl/_rels/workbook.xml.rels": relation("worksheet", "1.xml"),
		"xl/workbook.xml":            `<workbook xmlns:r="` + space + `"><sheet name="Costs" r:id="a"/></workbook>`,
		"xl/1.xml":                   "<worksheet><sheetData>" + sheet.String() + "</sheetData></worksheet>",
	} {
		part, err := archive.Create(name)
		w.must(err)
		_, err = part.Write([]byte(content))
		w.must(err)
	}
	w.must(archive.Close())
	return file.String()
}

func TestATableHasOneSumHoweverItWasSaved(t *testing.T) {
	inWorld(t, func(w *world) {
		w.withDocuments()
		for _, saved := range []struct{ how, name, content string }{
			{"plainly", "März.csv", "shop,euros\nCafé,1200.50\nBaker,3.25\nKiosk,-10\n"},
			{"with a mark and quotes", "März.csv", "\ufeff\"shop\",\"euros\"\r\n\"Café, Inc\",\"1,200.50\"\r\nBaker,3.25\r\nKiosk,-10"},
			{"with decimal commas", "März.csv", "shop;euros\nCafé;1.200,50\nBaker;3,25\nKiosk;-10,00\n"},
			{"with a title and a total", "März.csv", "Spending;\n;\nshop;euros\nCafé;1200,50\nBaker;3,25\nKiosk;-10\nTotal;1193,75\n"},
			{"in Windows-1252", "März.csv", "sep=;\r\nshop;euros\r\nCaf\xe9;1200,50 \x80\r\nBaker;3,25 \x80\r\nKiosk;-10,00 \x80\r\n"},
			{"in UTF-16", "März.csv", inUTF16("shop\teuros\r\nCafé\t1200.50\r\nBaker\t3.25\r\nKiosk\t-10\r\n")},
			{"on an old Mac", "MA\u0308RZ.csv", "shop,euros\rCafé,1200.50\rBaker,3.25\rKiosk,-10\r"},
			{"too long for a prompt", "März.csv", "shop,euros\n" + strings.Repeat("Bank,0.00\n", 9000) + "Café,1193.75\n"},
			{"as a workbook", "März.csv", w.workbook([2]string{"A | B", "1200.5"}, [2]string{"Baker", "3.25"}, [2]string{"Kiosk", "-10"})},
		} {
			w.talk("ann", "/forget")
			w.sendDocument("märz.csv", "shop,euros\nAn older file,1\n")
			w.sendDocument(saved.name, saved.content)
			w.use(calculation(`print(sum(float(row[1]) for row in rows("März.csv")[1:]))`))
			sum, _, _ := strings.Cut(w.lastReplyCall().results()[0].Result, "\n")
			equal(t, "the sum of the table saved "+saved.how, sum, "1193.75")
		}
	})
}
