package config

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"go.yaml.in/yaml/v3"
)

// reader stores one key's value, or says what is wrong with it.
type reader func(*yaml.Node) error

// keys maps dotted names to their readers.
type keys map[string]reader

func (k keys) hasSection(name string) bool {
	for key := range k {
		if strings.HasPrefix(key, name+".") {
			return true
		}
	}
	return false
}

func (l *loader) parse(source []byte) error {
	decoder := yaml.NewDecoder(bytes.NewReader(requoteJSON(source)))
	for {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return l.syntaxError(err, source)
		}
		root := document.Content[0]
		if len(l.lines) > 0 && !isNull(root) {
			return l.errorAt(document.Line, "", "a second YAML document starts here; remove the --- line")
		}
		if err := l.section(root, "", l.keys()); err != nil {
			return err
		}
	}
}

// section reads a mapping whose keys' full names start with prefix.
func (l *loader) section(node *yaml.Node, prefix string, known keys) error {
	if isNull(node) {
		return nil
	}
	if node.Kind != yaml.MappingNode {
		return l.errorAt(node.Line, strings.TrimSuffix(prefix, "."),
			cmp.Or(typingHint(node.Value), "expected `key: value` lines here, as in config.example.yaml"))
	}
	for i := 0; i < len(node.Content); i += 2 {
		if err := l.entry(node.Content[i], node.Content[i+1], prefix, known); err != nil {
			return err
		}
	}
	return nil
}

func (l *loader) entry(name, value *yaml.Node, prefix string, known keys) error {
	key := prefix + name.Value
	read := known[key]
	if read == nil && !known.hasSection(key) {
		return l.unknownKey(name.Line, prefix, name.Value, known)
	}
	if first, twice := l.lines[key]; twice {
		return l.errorAt(name.Line, key, fmt.Sprintf("already set on line %d; keep one of them", first))
	}
	l.lines[key] = name.Line
	// "-123" below a key is as likely a list that lacks a space as a group's ID.
	if value.Style == 0 && value.Line > name.Line && strings.HasPrefix(value.Value, "-") {
		return l.errorAt(value.Line, key, "put a space after each dash of a list, as in `- 123` or `- -100123`")
	}
	value = cmp.Or(value.Alias, value)
	if read == nil {
		return l.section(value, key+".", known)
	}
	if isNull(value) && key != listenKey {
		return nil
	}
	l.typed[key] = true
	return l.place(read(value), name.Line, key)
}

// place gives an error a line and a key, unless it has them from deeper down.
func (l *loader) place(err error, line int, key string) error {
	if err == nil {
		return nil
	}
	if placed, ok := errors.AsType[*Error](err); ok {
		placed.Key = cmp.Or(placed.Key, key)
		return placed
	}
	return l.errorAt(line, key, err.Error())
}

// list reads a sequence, or one item written without brackets.
func list[T any](l *loader, into *[]T, item func(*T) reader) reader {
	return func(node *yaml.Node) error {
		nodes := []*yaml.Node{node}
		if node.Kind == yaml.SequenceNode {
			nodes = node.Content
		}
		*into = nil
		for _, node := range nodes {
			node = cmp.Or(node.Alias, node)
			if isNull(node) || node.Kind == yaml.ScalarNode && node.Value == "" {
				continue
			}
			var value T
			if err := item(&value)(node); err != nil {
				return l.place(err, node.Line, "")
			}
			*into = append(*into, value)
		}
		return nil
	}
}

func isNull(node *yaml.Node) bool { return node.ShortTag() == "!!null" }
