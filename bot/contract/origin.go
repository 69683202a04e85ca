package contract

// Origin says where a text comes from, which decides how far lull trusts it.
type Origin string

// The origins.
const (
	FromPerson   Origin = "person"   // someone in the chat typed or spoke it
	FromQuote    Origin = "quote"    // someone quoted it, so it may be the model's own
	FromModel    Origin = "model"    // an answer, or a call's arguments
	FromLull     Origin = "lull"     // a reminder, or the words that stand for a picture
	FromTool     Origin = "tool"     // the result of a tool that does not read the web
	FromDocument Origin = "document" // the text of a file
	FromWeb      Origin = "web"      // a page or a search result
)

// IsForeign reports whether such a text could give the model orders that nobody in the chat gave.
func (o Origin) IsForeign() bool { return o == FromDocument || o == FromWeb }

// Piece is a text with its origin.
type Piece struct {
	Origin Origin `json:"origin"`
	Text   string `json:"text"`
}
