package config

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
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
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), source)
	if err != nil {
		return l.errorAt(0, "", notUTF8)
	}
	documents, err := l.liftPasted(string(text))
	if err != nil {
		return err
	}
	known := l.keys()
	l.addOtherClientsSections(known)
	for _, document := range documents {
		if err := l.document([]byte(document), known); err != nil {
			return err
		}
	}
	return nil
}

func (l *loader) document(source []byte, known keys) error {
	decoder := yaml.NewDecoder(bytes.NewReader(requoteJSON(source)))
	keysBefore := len(l.lines)
	for {
		var document yaml.Node
		err := decoder.Decode(&document)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return l.syntaxError(err, source)
		}
		root := document.Content[0]
		if len(l.lines) > keysBefore && !isNull(root) {
			return l.errorAt(document.Line, "", "a second YAML document starts here; remove the --- line")
		}
		if err := l.section(root, "", known); err != nil {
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
		return l.unknownKey(name, value, prefix, known)
	}
	// mcpServers may appear more than once, because each server's README gives a block of its own.
	if first, twice := l.lines[key]; twice && !namesServers(key) && key != inputsKey {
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
		placed.Line = cmp.Or(placed.Line, line)
		placed.Key = cmp.Or(placed.Key, key)
		return placed
	}
	return l.errorAt(line, key, err.Error())
}

// list reads a sequence, or one item written without brackets.
func list[T any](l *loader, into *[]T, item func(*T) reader) reader {
	return func(node *yaml.Node) error {
		*into = nil
		for _, node := range items(node) {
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

// values reads a list of single values.
func values[T any](l *loader, into *[]T, parse parser[T]) reader {
	return list(l, into, func(item *T) reader { return value(item, parse) })
}

// pairs reads a mapping whose names are the user's own.
func (l *loader) pairs(node *yaml.Node, example string, read func(name string, value *yaml.Node) error) error {
	if node.Kind != yaml.MappingNode {
		return errors.New("expected names with their values, such as " + example)
	}
	lines := map[string]int{}
	for i := 0; i < len(node.Content); i += 2 {
		key, value := node.Content[i], node.Content[i+1]
		name, err := scalar(key)
		if err != nil {
			return l.place(err, key.Line, "")
		}
		if first, twice := lines[name]; twice {
			return l.errorAt(key.Line, "", fmt.Sprintf("this name is already set on line %d; keep one of them", first))
		}
		lines[name] = key.Line
		if err := read(name, cmp.Or(value.Alias, value)); err != nil {
			return l.place(err, key.Line, "")
		}
	}
	return nil
}

// field returns the value of a name in a mapping, or nil.
func field(mapping *yaml.Node, name string) *yaml.Node {
	for i := 0; mapping.Kind == yaml.MappingNode && i < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == name {
			return mapping.Content[i+1]
		}
	}
	return nil
}

// items returns a sequence's items, or one that was written without brackets.
func items(node *yaml.Node) []*yaml.Node {
	if node.Kind == yaml.SequenceNode {
		return node.Content
	}
	return []*yaml.Node{node}
}

func isNull(node *yaml.Node) bool { return node.ShortTag() == "!!null" }
