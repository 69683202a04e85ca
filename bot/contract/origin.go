package contract

import "slices"

// Origin says where a text comes from, which decides how far lull trusts it.
type Origin string

// The origins.
const (
	FromPerson   Origin = "person"   // someone in the chat typed or spoke it
	FromTask     Origin = "task"     // the prompt of a task, which its creator typed or said yes to
	FromQuote    Origin = "quote"    // someone quoted it, so it may be the model's own
	FromModel    Origin = "model"    // an answer, a summary, or a call's arguments
	FromLull     Origin = "lull"     // a reminder, or the words that stand for a picture
	FromTool     Origin = "tool"     // a result that holds no stranger's text
	FromDocument Origin = "document" // the text of a file
	FromForward  Origin = "forward"  // someone passed it on from elsewhere
	FromSearch   Origin = "search"   // a search result
	FromWeb      Origin = "web"      // a page
	FromServer   Origin = "server"   // what an MCP server has read
	FromScript   Origin = "script"   // what a script printed that could read documents; an address in it may be the model's own
	FromCopy     Origin = "copy"     // it may repeat foreign text among the model's words, as a reminder that a page asked for does
)

// IsForeign reports whether such a text could give the model orders that nobody in the chat gave.
func (o Origin) IsForeign() bool {
	return slices.Contains([]Origin{FromDocument, FromForward, FromSearch, FromWeb, FromServer, FromScript, FromCopy}, o)
}

// Piece is a text with its origin.
type Piece struct {
	Origin Origin `json:"origin"`
	Text   string `json:"text"`
	Author string `json:"-"` // who wrote it, or for whom the model did; empty for the owner's and lull's own
}

// Someone is the Author of a text that a member of the chat wrote, when it is not known which.
const Someone = "?"
