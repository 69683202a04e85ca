// Package web holds the tools that read the web: read_page and search_web.
// Their results and errors never repeat an argument, since an address that a
// result holds counts as given.
package web

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"lull/bot/contract"
	"lull/bot/failure"
	"lull/internal/document"
	"lull/internal/tool"
)

const defaultResultSize = 16 << 10

var errNotGiven = errors.New("only an address that a person wrote, or that a search or a page returned, can be read; copy it exactly")

// ReadPage returns the tool read_page. It reaches no private address except
// those of privateHosts, which are names or IP addresses. It keeps its downloads
// in folder, or with "" in the system's temporary folder. On the open hosts, the model may compose addresses.
func ReadPage(privateHosts []string, documents *document.Reader, folder string, open ...string) tool.Tool {
	hosts := openHosts(open)
	reader := newPageReader(newGuard(privateHosts), documents, folder)
	reader.open = hosts
	return tool.Tool{
		ToolSpec: contract.ToolSpec{
			Name:        "read_page",
			Description: "Read a web page, PDF, feed or calendar whose URL you were given." + hosts.describe(),
			Parameters:  `{"type":"object","properties":{"url":{"type":"string"}},"required":["url"]}`,
		},
		Origin: contract.FromWeb,
		Opens: func(call tool.Call) bool {
			_, err := hosts.addressOf(call)
			return err == nil
		},
		Question: hosts.askToOpen,
		Run:      reader.run,
	}
}

func (r *pageReader) run(ctx context.Context, call tool.Call) (tool.Result, error) {
	address, err := r.open.addressOf(call)
	if err != nil {
		return tool.Result{}, refused(err)
	}
	room := cmp.Or(call.MaxResult, defaultResultSize)
	limits := document.Limits{TextBytes: contract.MaxWholeText, ShownBytes: room}
	if call.Zone != nil {
		limits.Zone = call.Zone.String()
	}
	content, err := r.read(ctx, address, limits)
	if err != nil {
		return tool.Result{}, refused(err)
	}
	result := tool.Result{Text: word(content, room)}
	if !strings.Contains(result.Text, content.Text) {
		address.User = nil // the name is shown with each passage
		result.Whole = &contract.WholeText{Name: address.String(), Origin: contract.FromWeb, Cut: content.isCut, Abridged: true, Text: content.Text}
	}
	return result, nil
}

// refused makes an error permanent. These tools only read, so no outcome is unsure.
func refused(err error) error {
	return &failure.Error{Class: failure.Permanent, Summary: err.Error()}
}
