package llm

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"

	"lull/bot"
)

const (
	reasoningRoom = 4   // what raiseCap multiplies the cap by
	imageTokens   = 800 // about what one chat photo costs
)

// encode writes a chat request piece by piece into a buffer of the right size:
// marshalling a struct would hold each image three more times.
func (c *Client) encode(model string, prompt bot.Prompt, tweaks tweak) []byte {
	var body bytes.Buffer
	body.Grow(encodedSize(prompt))
	encoder := json.NewEncoder(&body)
	encoder.SetEscapeHTML(false)
	field := func(before, text string) {
		body.WriteString(before)
		_ = encoder.Encode(text) // a string always encodes
		body.Truncate(body.Len() - 1)
	}

	field(`{"model":`, model)
	capName, limit := "max_tokens", int64(c.options.MaxTokens)
	if tweaks&newCapName != 0 {
		capName = "max_completion_tokens"
	}
	if tweaks&raiseCap != 0 {
		limit *= reasoningRoom
	}
	fmt.Fprintf(&body, `,"%s":%d,"stream":true`, capName, limit)
	if tweaks&noUsage == 0 {
		body.WriteString(`,"stream_options":{"include_usage":true}`)
	}
	if c.options.Temperature != nil {
		fmt.Fprintf(&body, `,"temperature":%g`, *c.options.Temperature)
	}

	body.WriteString(`,"messages":[`)
	separator, folded := "", ""
	switch {
	case prompt.System == "":
	case tweaks&foldSystem != 0:
		folded = prompt.System + "\n\n"
	default:
		field(`{"role":"system","content":`, prompt.System)
		body.WriteByte('}')
		separator = ","
	}
	for _, turn := range prompt.Turns {
		body.WriteString(separator)
		if turn.Assistant {
			body.WriteString(`{"role":"assistant","content":`)
		} else {
			body.WriteString(`{"role":"user","content":`)
		}
		writeContent(&body, field, folded+turn.Text, turn.Images)
		body.WriteByte('}')
		separator, folded = ",", ""
	}
	body.WriteString("]}")
	return body.Bytes()
}

func writeContent(body *bytes.Buffer, field func(before, text string), text string, images []bot.Image) {
	if len(images) == 0 {
		field("", text)
		return
	}
	separator := "["
	if text != "" { // some servers refuse an empty part
		field(`[{"type":"text","text":`, text)
		separator = "},"
	}
	for _, image := range images {
		field(separator+`{"type":"image_url","image_url":{"url":`, "data:"+image.MediaType+";base64,")
		body.Truncate(body.Len() - 1) // reopens the string
		body.Write(base64.StdEncoding.AppendEncode(body.AvailableBuffer(), image.Data))
		body.WriteString(`"}`)
		separator = "},"
	}
	body.WriteString("}]")
}

func encodedSize(prompt bot.Prompt) int {
	text := textSize(prompt)
	size := 256 + text + text/8 // with room for escapes
	for _, turn := range prompt.Turns {
		size += 64
		for _, image := range turn.Images {
			size += 128 + base64.StdEncoding.EncodedLen(len(image.Data))
		}
	}
	return size
}

func textSize(prompt bot.Prompt) int {
	size := len(prompt.System)
	for _, turn := range prompt.Turns {
		size += len(turn.Text)
	}
	return size
}

func countImages(prompt bot.Prompt) (n int) {
	for _, turn := range prompt.Turns {
		n += len(turn.Images)
	}
	return n
}
