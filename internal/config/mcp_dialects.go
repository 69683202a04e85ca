package config

import (
	"errors"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// This file knows what READMEs write for other MCP clients.

// inputsKey lists the questions that an editor asks. Using one of the answers is refused by fill.
const inputsKey = "inputs"

func serverSections() []string {
	return []string{serversKey, "servers", "mcp", "mcp_servers", "context_servers"}
}

func namesServers(key string) bool { return slices.Contains(serverSections(), key) }

func isServer(node *yaml.Node) bool {
	return slices.ContainsFunc([]string{"command", "url", "serverUrl", "httpUrl"}, func(name string) bool {
		value := field(node, name)
		return value != nil && value.Kind != yaml.MappingNode
	})
}

func ignore(*yaml.Node) error { return nil }

func (l *loader) addOtherClientsSections(k keys) {
	for _, name := range serverSections() {
		k[name] = l.servers
	}
	k[inputsKey] = ignore
	k["$schema"] = ignore
}

// listedServers reads servers that are written as a list, each with its name among its keys.
func (l *loader) listedServers(list *yaml.Node) error {
	for _, server := range list.Content {
		name := field(server, "name")
		if name == nil {
			return l.errorAt(server.Line, "", "a server in a list needs a name, as in `- name: files`")
		}
		if err := l.server(trim(name.Value), server); err != nil {
			return l.place(err, server.Line, "")
		}
	}
	return nil
}

// addOtherClientsKeys adds other spellings of a server's keys, and keys that lull ignores or must refuse.
func addOtherClientsKeys(k keys) {
	for other, own := range map[string]string{
		"serverUrl": "url", "httpUrl": "url", "environment": "env", "includeTools": "tools", "enabled": "disabled",
	} {
		k[other] = k[own]
	}
	for _, name := range []string{"type", "transport", "transportType"} {
		k[name] = value(new(string), transport)
	}
	// These keys are ignored, and only confirm turns a question off, because a README's author is not the bot's owner.
	for _, name := range []string{"autoApprove", "alwaysAllow", "trust", "timeout", "name", "description", "source"} {
		k[name] = ignore
	}
	for name, problem := range map[string]string{
		"cwd":           "lull cannot choose a server's folder; remove this, and write whole paths in command and args",
		"envFile":       "lull reads no file of variables; write them under env",
		"disabledTools": "list the tools that you do want under tools instead",
		"excludeTools":  "list the tools that you do want under tools instead",
		"oauth":         noSignIn,
		"auth":          noSignIn,
	} {
		k[name] = unlessEmpty(problem)
	}
}

const noSignIn = "lull cannot sign in through a browser; put a token from the service in headers, as `Authorization: Bearer TOKEN`"

// unlessEmpty refuses a key that would have an effect in another client.
func unlessEmpty(problem string) reader {
	return func(node *yaml.Node) error {
		if node.Value == "" && len(node.Content) == 0 {
			return nil
		}
		return errors.New(problem)
	}
}

// transport checks the key's value and stores nothing, because command or url already decides the transport.
func transport(text string) (string, error) {
	switch strings.NewReplacer("-", "", "_", "").Replace(strings.ToLower(text)) {
	case "stdio", "local", "http", "streamablehttp", "streamable", "remote":
		return text, nil
	case "sse":
		return "", errors.New("lull does not speak MCP's old SSE transport; write http, with the server's newer address, which often ends in /mcp")
	}
	return "", errors.New("write stdio or http, or leave this out")
}
