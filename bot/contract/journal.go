package contract

// Reading is what was read in one file. Its text is empty if the file held nothing to read.
type Reading struct {
	Piece
	Ref      string // the file's
	Note     string // what the chat is told about it
	Pictures []Picture
	Whole    *WholeText // of a document, on the way into the store
	Exchange int64      // in the history; otherwise 0
}

// Picture is an image in a Reading. Once it is stored, it has an ID and a Size in place of its content.
type Picture struct {
	Image
	ID   int64
	Size int
}

// Call is a tool call, with all that has become of it.
type Call struct {
	ID       int64
	Exchange int64  // in the history; otherwise 0
	Person   string // its burst's asker
	Round    int    // the same for the calls of one model response
	Said     string // the text of that response
	Shown    bool   // that text has gone out ahead of the answer

	ModelID, Tool, Arguments, Echo string // as the model gave them

	Effect   bool // it changes something
	State    CallState
	Result   string
	Origin   Origin     // of the result, if the call is done
	Quoted   string     // the part of the result that people in this chat wrote
	Authors  []string   // those whose words the result holds, or for whom the model wrote them
	Files    []Upload   // for the chat, on the way into the store
	Whole    *WholeText // of a result that was cut, on the way into the store
	Answered bool       // in the history: its burst got an answer, rather than being stopped or failing
}

// IsApproved reports whether the call has had its yes, and has yet to start.
func (c Call) IsApproved() bool { return c.State == CallApproved }

// IsUnsure reports whether the call has started and no result has come.
func (c Call) IsUnsure() bool { return c.State == CallStarted || c.State == CallUnknown }

// CallState says how far a call has come.
type CallState string

// The states of a call.
const (
	CallAsked    CallState = "asked"    // it waits for a yes
	CallApproved CallState = "approved" // it has one, and has not started
	CallDeclined CallState = "declined" // by a no, or by silence
	CallDropped  CallState = "dropped"  // its burst changed before it started
	CallStarted  CallState = "started"
	CallDone     CallState = "done"
	CallFailed   CallState = "failed"
	CallUnknown  CallState = "unknown" // it started, and no result came
)

// WholeText is all that was read of a document or a page, of which a prompt may hold only a part.
type WholeText struct {
	ID       int64
	Name     string // of the file, or the page's address
	Origin   Origin
	Cut      bool // the reader stopped before its end
	Abridged bool // the history has only its beginning

	Text string // set only on the way into the store

	// The store sets these.
	Size     int
	Exchange int64 // in the history; otherwise 0
}

// MaxWholeText is how many bytes of one are kept.
const MaxWholeText = 5 << 20

// EarlierMark follows the name of a text that a newer one shares, as in "bank.csv (earlier 1)".
const EarlierMark = " (earlier "
