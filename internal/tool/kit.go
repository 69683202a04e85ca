package tool

import (
	"context"
	"slices"
	"time"

	"lull/bot/contract"
	"lull/internal/document"
)

// Kit is all the tools that a bot has, and the bounds on their use.
type Kit struct {
	Reminders  bool             // set_reminder, list_reminders and cancel_reminder
	Memory     bool             // remember, forget_fact, search_history and read_document
	Tasks      bool             // schedule_task, with list_reminders and cancel_reminder
	Files      bool             // send_file
	Painter    contract.Painter // for make_picture; nil if there is none
	Lists      bool             // use_list
	Calculator bool             // calculate, which needs Documents
	Web        []Tool
	Sources    []Source

	// Look, unless nil, returns the text at an address for a watch, under the guards of read_page.
	Look func(ctx context.Context, address string, asOf time.Time) (string, error)

	// Documents is the reader that the Web tools use. Attachments go through it too, so that one child runs at a time.
	Documents *document.Reader

	MaxSteps int           // rounds of calls in one burst
	Timeout  time.Duration // one call
}

// Offer returns the tools that reach outside, always in the same order.
func (k *Kit) Offer(ctx context.Context, asker Asker) []Tool {
	tools := slices.Clone(k.Web)
	for _, source := range k.Sources {
		tools = append(tools, source.Tools(ctx, asker)...)
	}
	return tools
}
