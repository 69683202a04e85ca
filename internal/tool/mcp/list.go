package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"lull/bot/contract"
	"lull/internal/clip"
	"lull/internal/tool"
)

// Every prompt carries what is offered, so there are limits on that as well as
// on what is read to find it.
const (
	maxTools            = 100
	maxOfferedBytes     = 200 << 10
	maxDescriptionBytes = 2 << 10
	maxSchemaBytes      = 32 << 10
	maxPages            = 100
)

var (
	errTooManyTools = errors.New("it lists more tools than a prompt can hold; name those that you want under tools")
	errEndlessList  = errors.New("its list of tools is too long to read")
)

// entry is a tool without its Run.
type entry struct {
	tool.Tool
	ownName string // as the server knows it
}

// list is what a server offers.
type list struct {
	entries  []entry  // by name, since a server's own order may vary
	oversize []string // left out for the size of their schemas
}

func fetchList(ctx context.Context, client *sdk.ClientSession, server *Server) (list, error) {
	var found list
	readBytes := 0
	params := &sdk.ListToolsParams{}
	for range maxPages {
		page, err := client.ListTools(ctx, params)
		if err != nil {
			return list{}, err
		}
		for _, listed := range page.Tools {
			schema := schemaOf(listed)
			readBytes += len(listed.Name) + len(listed.Description) + len(schema)
			found.add(server, listed, schema)
		}
		switch {
		case found.tooLarge():
			return list{}, errTooManyTools
		case readBytes > maxMessageBytes:
			return list{}, errEndlessList
		case page.NextCursor == "":
			slices.SortFunc(found.entries, func(a, b entry) int { return strings.Compare(a.ownName, b.ownName) })
			return found, nil
		}
		params = &sdk.ListToolsParams{Cursor: page.NextCursor}
	}
	return list{}, errEndlessList
}

func schemaOf(listed *sdk.Tool) string {
	if listed.InputSchema == nil {
		return `{"type":"object","properties":{}}`
	}
	schema, _ := json.Marshal(listed.InputSchema) // it was JSON a moment ago
	return string(schema)
}

func (l *list) add(server *Server, listed *sdk.Tool, schema string) {
	twice := slices.ContainsFunc(l.entries, func(e entry) bool { return e.ownName == listed.Name })
	if twice || len(l.entries) > maxTools || listed.Name == "" || !server.offers(listed.Name) {
		return
	}
	name := offeredName(server.Name, server.redact(listed.Name))
	if len(schema) > maxSchemaBytes {
		l.oversize = append(l.oversize, name)
		return
	}
	description := server.redact(strings.TrimSpace(cmp.Or(listed.Description, listed.Title)))
	described := server.describe(listed)
	described.ToolSpec = contract.ToolSpec{
		Name:        name,
		Description: strings.Clone(clip.End(description, maxDescriptionBytes)),
		Parameters:  server.redact(schema),
	}
	l.entries = append(l.entries, entry{described, listed.Name})
}

func (l *list) tooLarge() bool {
	size := 0
	for _, entry := range l.entries {
		size += len(entry.Description) + len(entry.Parameters)
	}
	return len(l.entries) > maxTools || size > maxOfferedBytes
}

// remarks says where the list differs from what the owner would expect.
func (l *list) remarks(server *Server) []string {
	var remarks []string
	for _, name := range l.oversize {
		remarks = append(remarks, fmt.Sprintf("%s is left out, since its schema is over %d KiB", name, maxSchemaBytes>>10))
	}
	for _, name := range slices.Concat(server.Tools, server.ReadOnly) {
		if !slices.ContainsFunc(l.entries, func(e entry) bool { return name == e.ownName || name == e.Name }) {
			remarks = append(remarks, name+" is in the configuration, but is not on offer")
		}
	}
	return remarks
}
