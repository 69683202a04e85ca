package config

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"
)

// listenKey is the one key for which no value means off and not the default.
const listenKey = "admin.listen"

// keys lists everything that a file may set.
func (l *loader) keys() keys {
	const many = math.MaxInt32
	k := keys{
		"database": value(&l.Database, l.locate),
		"timezone": value(&l.Timezone, timezone),
		"language": value(&l.Language, languageCode),

		"telegram.api_url":     value(&l.Telegram.APIURL, apiURL),
		"telegram.allow":       values(l, &l.Telegram.Allow, idRules{everyone: true, negative: true}.parse),
		"telegram.owners":      values(l, &l.Telegram.Owners, idRules{}.parse),
		"telegram.when_unsure": value(&l.Telegram.WhenUnsure, oneOf("ask", "resend")),
		"telegram.drafts":      value(&l.Telegram.Drafts, boolean),
		"telegram.send_rate":   value(&l.Telegram.SendRate, integer(0, many)),

		"discord.api_url":  value(&l.Discord.APIURL, apiURL),
		"discord.allow":    values(l, &l.Discord.Allow, idRules{everyone: true}.parse),
		"discord.owners":   values(l, &l.Discord.Owners, idRules{}.parse),
		"discord.catch_up": value(&l.Discord.CatchUp, duration(0, 7*day)),
		"discord.drafts":   value(&l.Discord.Drafts, boolean),

		"model.system_prompt":    prose(&l.Model.SystemPrompt),
		"model.max_tokens":       value(&l.Model.MaxTokens, integer(0, many)),
		"model.context_tokens":   value(&l.Model.ContextTokens, integer(0, many)),
		"model.temperature":      value(&l.Model.Temperature, temperature),
		"model.timeout":          value(&l.Model.Timeout, duration(time.Millisecond, century)),
		"model.deadline":         value(&l.Model.Deadline, duration(time.Millisecond, century)),
		"model.reasoning_effort": value(&l.Model.ReasoningEffort, reasoningEffort),
		extraKey:                 l.extra,
		"model.concurrency":      value(&l.Model.Concurrency, integer(1, many)),
		"model.fallback":         l.endpoints("model.fallback", &l.Model.Fallback),
		"model.choices":          l.endpoints("model.choices", &l.Model.Choices),

		"tools.builtin":       l.builtin,
		"tools.search.kind":   value(&l.Tools.Search.Kind, oneOf(searxng, "brave", "tavily", "ollama")),
		"tools.search.url":    value(&l.Tools.Search.URL, serviceURL),
		"tools.open_hosts":    values(l, &l.Tools.OpenHosts, openHost),
		"tools.private_hosts": values(l, &l.Tools.PrivateHosts, hostName),
		"tools.max_steps":     value(&l.Tools.MaxSteps, integer(1, 100)),
		"tools.timeout":       value(&l.Tools.Timeout, duration(time.Millisecond, century)),
		serversKey:            l.servers,

		"debounce.crossed":      value(&l.Debounce.Crossed, oneOf("replace", "keep")),
		"debounce.quiet":        value(&l.Debounce.Quiet, duration(0, century)),
		"debounce.max_wait":     value(&l.Debounce.MaxWait, duration(0, century)),
		"debounce.max_restarts": value(&l.Debounce.MaxRestarts, integer(0, many)),
		"debounce.head_start":   value(&l.Debounce.HeadStart, boolean),

		"groups.context":    value(&l.Groups.Context, integer(0, 100)),
		"lease.ttl":         value(&l.Lease.TTL, duration(time.Millisecond, century)),
		"shutdown.timeout":  value(&l.Shutdown.Timeout, duration(0, century)),
		"retention.history": value(&l.Retention.History, duration(0, century)),
		"retry.schedule":    values(l, &l.Retry.Schedule, duration(0, century)),

		"limits.replies_per_day":  value(&l.Limits.RepliesPerDay, integer(0, many)),
		"limits.pictures_per_day": value(&l.Limits.PicturesPerDay, integer(0, many)),
		"limits.tokens_per_month": value(&l.Limits.TokensPerMonth, integer[int64](0, math.MaxInt64)),
		"limits.waiting_chars":    value(&l.Limits.WaitingChars, integer(1, many)),
		"limits.task_interval":    value(&l.Limits.TaskInterval, duration(time.Second, century)),
		"limits.file_mb":          value(&l.Limits.FileMB, integer(1, 20)),

		listenKey:    l.listen,
		"log.level":  value(&l.Log.Level, logLevel),
		"log.format": value(&l.Log.Format, oneOf("text", "json")),
	}
	l.addSecret(k, "telegram.token", &l.Telegram.Token, telegramToken)
	l.addSecret(k, "discord.token", &l.Discord.Token, discordToken)
	l.addSecret(k, "admin.token", &l.Admin.Token, secret)
	l.addSecret(k, "tools.search.api_key", &l.Tools.Search.APIKey, secret)
	l.addChatEndpoint(k, "model.", &l.Model.Endpoint)
	l.addEndpoint(k, "model.transcription.", &l.Model.Transcription)
	l.addMedia(k)
	return k
}

func (l *loader) addEndpoint(k keys, prefix string, into *Endpoint) {
	k[prefix+"base_url"] = value(&into.BaseURL, baseURL)
	k[prefix+"name"] = value(&into.Name, modelName)
	l.addSecret(k, prefix+"api_key", &into.APIKey, secret)
	k[prefix+"headers"] = l.headers(&into.Headers)
}

func (l *loader) addChatEndpoint(k keys, prefix string, into *Endpoint) {
	l.addEndpoint(k, prefix, into)
	k[prefix+"api"] = value(&into.API, oneOf(autoAPI, "chat", "responses"))
}

// addSecret adds a key and its _file twin.
func (l *loader) addSecret(k keys, key string, into *string, check parser[string]) {
	once := func(text string) (string, error) {
		if *into != "" {
			return "", fmt.Errorf("%s and %[1]s_file are both set; keep one of them", key)
		}
		return check(text)
	}
	k[key] = value(into, once)
	k[key+"_file"] = value(into, func(path string) (string, error) {
		path, err := l.locate(path)
		if err != nil {
			return "", err
		}
		content, err := read(path)
		if err != nil {
			return "", err
		}
		if text := trim(string(content)); text != "" {
			return once(text)
		}
		return "", errors.New("the file is empty; put the secret in it")
	})
}

// endpoints reads a list of models, each a mapping or only a name.
func (l *loader) endpoints(key string, into *[]Endpoint) reader {
	return list(l, into, func(endpoint *Endpoint) reader {
		return func(node *yaml.Node) error {
			item, k := itemKey(key, len(*into)), keys{}
			l.lines[item] = node.Line
			l.addChatEndpoint(k, item+".", endpoint)
			if node.Kind != yaml.ScalarNode {
				return l.section(node, item+".", k)
			}
			// A name may hold a colon, as in llama3.2:1b, but not after a key or a scheme.
			beforeColon, _, hasColon := strings.Cut(node.Value, ":")
			startsWithKey := hasColon && k[item+"."+beforeColon] != nil
			if startsWithKey || strings.Contains(node.Value, "://") {
				return errors.New("write each model as `- name: NAME`, with `base_url: URL` below it and a space after each colon")
			}
			return k[item+".name"](node)
		}
	})
}

func itemKey(list string, index int) string { return fmt.Sprintf("%s[%d]", list, index) }

func (l *loader) listen(node *yaml.Node) error {
	l.Admin.Listen = ""
	if isNull(node) {
		return nil
	}
	return value(&l.Admin.Listen, listenAddress)(node)
}
