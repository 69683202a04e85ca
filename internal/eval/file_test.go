//go:build eval

package eval

import (
	"fmt"
	"strings"

	"lull/internal/testkit/faketelegram"
)

// attachment is a text file. In its text, {filler} stands for more than any prompt can hold.
type attachment struct{ Name, Text string }

func (a attachment) content() []byte {
	const sections = 3000
	var filler strings.Builder
	for i := range sections {
		fmt.Fprintf(&filler, "Note %d. The committee met as planned, went through its usual business and agreed to carry on as before.\n\n", i+1)
	}
	return []byte(strings.ReplaceAll(a.Text, "{filler}", filler.String()))
}

func (c chat) sendFile(file attachment, caption string) {
	id, content := fmt.Sprint("file", c.id), file.content()
	c.telegram.AddFile(id, content)
	members := fmt.Sprintf(`"caption":%s,"document":{"file_id":%q,"file_name":%s,"file_size":%d}`, quote(caption), id, quote(file.Name), len(content))
	c.telegram.Deliver(faketelegram.Message{Chat: c.id, From: c.person, Name: personName, Extra: members})
}
