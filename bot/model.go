package bot

import "context"

// Model is a language model. Errors carry a class from the failure package and
// hold no secret; one without a class counts as Retryable.
type Model interface {
	// Name is what people call the model in /model. It needs no network.
	Name() string

	// Generate returns one whole answer, never a blank or broken-off one.
	// Tokens is set beside an error too, by estimate if need be, whenever the
	// server may have charged for the call.
	Generate(ctx context.Context, prompt Prompt) (Answer, error)
}

// Transcriber turns speech into text.
type Transcriber interface {
	// Transcribe takes the file's name for the sake of its extension.
	Transcribe(ctx context.Context, name string, audio []byte) (string, error)
}

// Prompt is one request to a Model.
type Prompt struct {
	System string
	Turns  []Turn // they alternate, and the first and last are the user's

	// Progress, unless nil, is called as the answer streams in, with all the
	// text so far that may be shown. That is empty while the model reasons.
	Progress func(soFar string)
}

// Turn is what one side said.
type Turn struct {
	Assistant bool
	Text      string
	Images    []Image
}

// Image is a picture for the model to see.
type Image struct {
	MediaType string // such as "image/jpeg"
	Data      []byte
}

// Answer is what a Model wrote, without its reasoning.
type Answer struct {
	Text   string
	Tokens int64 // prompt and answer together
}

// EstimateTokens guesses how many tokens a text of this many bytes takes. It errs high for English.
func EstimateTokens(bytes int) int64 { return int64(bytes+bytesPerToken-1) / bytesPerToken }

const bytesPerToken = 3
