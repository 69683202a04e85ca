package contract

import "context"

// Model is a language model. Errors carry a class from package failure and
// hold no secret; one without a class counts as Retryable.
type Model interface {
	// Name is what people call the model in /model. It needs no network.
	Name() string

	// Generate returns one whole answer, never a broken-off one, nor a blank one unless it has calls or the prompt allows that.
	// Tokens is set beside an error too, by estimate if need be, whenever the
	// server may have charged for the call.
	Generate(ctx context.Context, prompt Prompt) (Answer, error)
}

// Lister is a Model whose server offers others, among which an owner may choose.
type Lister interface {
	// Models returns the names that the server offers.
	Models(ctx context.Context) ([]string, error)

	// Sibling returns the model of that name on the same server. It needs no network.
	Sibling(name string) Model
}

// Identifier is a Model that can be told from another of the same name.
type Identifier interface {
	// Identity is equal for two Models that reach the same model with the same key. It holds no secret.
	Identity() string
}

// Sizer is a Model that can find out how much it reads at once.
type Sizer interface {
	// ContextTokens returns the size of the context, or 0 if that is not known. It may ask the server, for a few seconds at most.
	ContextTokens(ctx context.Context) int
}

// Transcriber turns speech into text.
type Transcriber interface {
	// Transcribe takes the file's name for the sake of its extension.
	Transcribe(ctx context.Context, name string, audio []byte) (string, error)
}

// Prompt is one request to a Model.
type Prompt struct {
	System string

	// Turns alternate, and the first and last are the user's. Any number
	// of turns with Calls may follow a user's, also at the end.
	Turns []PromptTurn

	// Tools are those that the model may call. A model that knows no tools ignores them.
	Tools []ToolSpec

	// MayBeBlank says that the model need write nothing, as when it has answered in an earlier round.
	MayBeBlank bool

	// Progress, unless nil, is called as the answer streams in, with all the
	// text so far that may be shown. That is empty while the model reasons.
	Progress func(soFar string)
}

// PromptTurn is what one side said.
type PromptTurn struct {
	Assistant bool
	Preface   string // what lull puts before the text: the time, a summary, or a group's other talk
	Text      string
	Images    []Image
	Calls     []ToolCall // what the assistant asked for, each with its result
}

// MaxTools is the most that one prompt may offer, by OpenAI's limit.
const MaxTools = 128

// ToolSpec describes a tool to a model.
type ToolSpec struct {
	Name        string
	Description string
	Parameters  string // a JSON Schema
}

// ToolCall is a model's request to run a tool.
type ToolCall struct {
	ID        string
	Name      string
	Arguments string // as the model wrote them, so not always valid JSON
	Echo      string // whatever the model must be given back with the call; opaque to lull
	Result    string // set in a prompt
}

// Image is a picture for the model to see.
type Image struct {
	MediaType string // such as "image/jpeg"
	Data      []byte
}

// Answer is what a Model wrote, without its reasoning.
type Answer struct {
	Text   string
	Calls  []ToolCall // only from a complete response
	Tokens int64      // prompt and answer together
	Cut    bool       // the model reached its limit on tokens before it had finished

	PromptTokens int // the server's own count of the prompt that it answered, or 0
}
