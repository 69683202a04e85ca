package cli

import (
	"fmt"
	"strconv"
	"strings"

	"lull/internal/config"
)

// draft holds the settings that lull init writes.
type draft struct {
	sections           config.Config // only the platforms' sections are used
	model, voice       config.Endpoint
	speech             config.Speech
	images             config.Endpoint
	language, timezone string
	openHosts          []string
}

func (d *draft) hasToken() bool { return d.sections.RequirePlatform() == nil }

// render writes the draft as YAML. It quotes with %q, whose strings are valid YAML too.
func (d *draft) render() string {
	var file strings.Builder
	optional := func(indentedKey, value string) {
		if value != "" {
			fmt.Fprintf(&file, "%s: %q\n", indentedKey, value)
		}
	}
	file.WriteString("# lull's configuration. It holds secrets, so keep it private.\n" +
		"# 'lull doctor' checks it, and config.example.yaml lists every key.\n")
	fmt.Fprintf(&file, "\nlanguage: %q  # of lull's own notices; each person can choose another\n", d.language)
	fmt.Fprintf(&file, "timezone: %q  # such as Europe/Madrid; empty is this machine's\n", d.timezone)
	for _, p := range platforms {
		section := p.section(&d.sections)
		fmt.Fprintf(&file, "\n%s:\n  token: %q  # without one, %s is off\n", p.key, section.Token, p.name)
		optional("  api_url", section.APIURL)
		fmt.Fprintf(&file, "  owners: [%s]  # user IDs; with nobody allowed, the log shows a code for the first owner\n", quoteAll(section.Owners))
		file.WriteString("  allow: []  # the IDs of further people and groups, or everyone\n")
		if p.localDrafts {
			fmt.Fprintf(&file, "  drafts: %t  # show a slow reply while it is being written\n", d.model.Local())
		}
	}
	fmt.Fprintf(&file, "\nmodel:\n  base_url: %q  # any OpenAI-compatible server; empty is OpenAI with a key, else Ollama\n", d.model.BaseURL)
	fmt.Fprintf(&file, "  name: %q  # empty is a current small model on OpenAI, else the server's first\n", d.model.Name)
	optional("  api_key", d.model.APIKey)
	file.WriteString("  transcription:\n")
	fmt.Fprintf(&file, "    name: %q  # a model that transcribes voice notes, or auto on OpenAI; empty is off\n", d.voice.Name)
	optional("    base_url", d.voice.BaseURL)
	optional("    api_key", d.voice.APIKey)
	file.WriteString("  speech:  # a server that speaks answers; off without a base_url\n")
	optional("    kind", d.speech.Kind)
	optional("    base_url", d.speech.BaseURL)
	optional("    name", d.speech.Name)
	optional("    voice", d.speech.Voice)
	optional("    api_key", d.speech.APIKey)
	file.WriteString("  images:  # a model that makes pictures; off without a name, which may be auto\n")
	optional("    name", d.images.Name)
	optional("    base_url", d.images.BaseURL)
	optional("    api_key", d.images.APIKey)
	fmt.Fprintf(&file, "\ntools:\n  open_hosts: [%s]  # the model may make up addresses on these, and so tell them what it knows\n", quoteAll(d.openHosts))
	fmt.Fprintf(&file, "\ndebounce:\n  head_start: %t  # generate while waiting for the lull; a hosted model bills the cancelled calls\n", d.model.Local())
	return file.String()
}

func quoteAll(texts []string) string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = strconv.Quote(text)
	}
	return strings.Join(quoted, ", ")
}
