package config

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"
)

// This file reads the values that tell lull how to start or reach an MCP server.

// command reads a program's name, or a whole command line as a list or as words.
func (l *loader) command(s *MCPServer) reader {
	return func(node *yaml.Node) error {
		words, err := l.commandWords(node)
		if err != nil || len(words) == 0 {
			return err
		}
		s.Command = words[0]
		s.Args = slices.Concat(words[1:], s.Args)
		if strings.Contains(s.Command, "/") {
			s.Command, err = l.locate(s.Command)
		}
		return err
	}
}

func (l *loader) commandWords(node *yaml.Node) ([]string, error) {
	if node.Kind == yaml.SequenceNode {
		return l.words(node)
	}
	line, err := filledIn(node)
	if err != nil {
		return nil, err
	}
	words := strings.Fields(line)
	switch {
	case len(words) < 2:
		return words, nil
	case strings.ContainsAny(words[0], `/\`): // a path may hold spaces
		return []string{trim(line)}, nil
	case strings.ContainsAny(line, `"'|&;<>`) || strings.Contains(words[0], "="):
		return nil, errors.New("no shell reads this; write only the program here, each argument under args, and variables under env")
	}
	return words, nil
}

func (l *loader) arguments(into *[]string) reader {
	return func(node *yaml.Node) error {
		if node.Kind == yaml.ScalarNode && strings.Contains(node.Value, " ") {
			return errors.New(`write the arguments as a list, such as ["-y", "some-server"]`)
		}
		words, err := l.words(node)
		*into = append(*into, words...)
		return err
	}
}

// words reads a command's arguments. Unlike list it keeps an empty item, which is an argument too.
func (l *loader) words(node *yaml.Node) ([]string, error) {
	var words []string
	for _, item := range items(node) {
		word, err := filledIn(cmp.Or(item.Alias, item))
		if err != nil {
			return nil, l.place(err, item.Line, "")
		}
		words = append(words, word)
	}
	return words, nil
}

func (l *loader) variables(into *map[string]string) reader {
	return l.texts(into, "{API_KEY: abc}", func(name, _ string) error {
		if name == "" || strings.ContainsAny(name, "=: \x00") {
			return errors.New("write each variable as `NAME: value`, with a space after the colon")
		}
		return nil
	})
}

func (l *loader) headers(into *map[string]string) reader {
	return l.texts(into, "{Authorization: Bearer abc}", func(name, text string) error {
		if name == "" || strings.ContainsFunc(name, func(r rune) bool { return !inName(r) && r != '-' && r != '.' }) {
			return errors.New("write each header as `Name: value`, with a space after the colon")
		}
		if strings.ContainsFunc(text, unusual) {
			return errors.New("this header has a line break or an unusual character in it; copy it again")
		}
		return nil
	})
}

// texts reads a mapping of names to text.
func (l *loader) texts(into *map[string]string, example string, check func(name, text string) error) reader {
	return func(node *yaml.Node) error {
		return l.pairs(node, example, func(name string, value *yaml.Node) error {
			text, err := filledIn(value)
			if err != nil {
				return err
			}
			if *into == nil {
				*into = map[string]string{}
			}
			(*into)[name] = trim(text)
			return check(name, trim(text))
		})
	}
}

// serverURL allows a query and a password, since some services take their key nowhere else.
func serverURL(into *string) reader {
	return func(node *yaml.Node) error {
		text, err := filledIn(node)
		text = trim(text)
		if err != nil || text == "" {
			return err
		}
		if *into != "" {
			return errors.New("the server has an address already; keep one of them")
		}
		*into = text
		_, err = anyWebAddress(text)
		return err
	}
}

// filledIn returns a value as it was typed, be it a number or a space, with each ${...} replaced.
func filledIn(node *yaml.Node) (string, error) {
	if _, err := scalar(node); err != nil || isNull(node) {
		return "", err
	}
	var firstErr error
	filled := regexp.MustCompile(`\$\{[^}]*\}`).ReplaceAllStringFunc(node.Value, func(placeholder string) string {
		text, err := fill(placeholder[len("${") : len(placeholder)-1])
		firstErr = cmp.Or(firstErr, err)
		return text
	})
	return filled, firstErr
}

// fill resolves NAME, env:NAME or NAME:-default.
func fill(placeholder string) (string, error) {
	name, fallback, hasFallback := strings.Cut(strings.TrimPrefix(placeholder, "env:"), ":-")
	switch {
	case name == "userHome":
		return os.UserHomeDir()
	case strings.HasPrefix(name, "input:"):
		return "", errors.New("an editor would ask you for this ${input:...}, and lull cannot; write the value in its place")
	case strings.HasPrefix(name, "workspace"):
		return "", errors.New("${workspaceFolder} has a meaning only in an editor; write the folder's path in its place")
	case name == "" || strings.ContainsFunc(name, func(r rune) bool { return !inName(r) }):
		return "", errors.New("this ${...} names no environment variable; write the value in its place")
	}
	text := cmp.Or(os.Getenv(name), fallback)
	if text != "" || hasFallback {
		return text, nil
	}
	if name != strings.ToUpper(name) { // perhaps a secret, typed between the braces
		return "", errors.New("the variable in ${...} is not set; set it, or write the value in place of the whole ${...}")
	}
	return "", fmt.Errorf("the variable %s is not set; set it, or write the value in place of the whole ${...}", name)
}

func inName(r rune) bool {
	return r == '_' || r <= unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r))
}
