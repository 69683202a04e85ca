package document

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"lull/internal/document/extract"
	"lull/internal/document/fault"
	"lull/internal/notice"
)

// Unreadable is the error for a file that cannot be read.
type Unreadable struct {
	Notice notice.Text // names the file, the reason and the way out
	reason fault.Reason
}

func (u *Unreadable) Error() string { return strings.ReplaceAll(u.Notice.String(), "\n", " ") }

// HasNoText reports whether the file is intact, but holds no words.
func (u *Unreadable) HasNoText() bool { return u.reason == fault.Empty || u.reason == fault.NoText }

func refusal(name string, found format, reason fault.Reason) *Unreadable {
	unnamed := notice.DocumentUnreadUnnamed
	if found == photo {
		unnamed = notice.DocumentUnreadPhoto
	}
	opening := aboutFile(name, notice.DocumentUnread, unnamed)
	return &Unreadable{Notice: opening.Then(reason.Explanation()), reason: reason}
}

// aboutFile opens a notice with the file's name, or with the sentence for a file that has none.
func aboutFile(name string, named, unnamed notice.Sentence) notice.Text {
	name = shownName(name)
	if name == "" {
		return unnamed.Text()
	}
	return named.With(name)
}

func textContent(text extract.Text) Content {
	content := Content{Text: text.Text}
	if text.Cut {
		content.Partial = notice.DocumentCharactersRead.With(utf8.RuneCountInString(text.Text))
	}
	if text.Assumed {
		content.Assumed = notice.DocumentAssumedCodePage.Text()
	}
	return content
}

// shownName makes a sender's file name one short line, which keeps its extension.
func shownName(name string) string {
	const keptAtStart, keptAtEnd = 60, 20
	words := strings.FieldsFunc(name, func(r rune) bool {
		return unicode.IsSpace(r) || unicode.In(r, unicode.Cc, unicode.Bidi_Control)
	})
	runes := []rune(strings.Join(words, " "))
	if len(runes) <= keptAtStart+keptAtEnd {
		return string(runes)
	}
	return string(runes[:keptAtStart]) + "…" + string(runes[len(runes)-keptAtEnd:])
}
