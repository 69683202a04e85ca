package web

import (
	"strings"

	"lull/internal/clip"
	"lull/internal/document"
)

const maxLabelBytes = 80

// listLinks lists the links for which there is room.
func listLinks(links []document.Link, room int) string {
	const heading = "\n\nLinks:"
	var list strings.Builder
	for _, link := range links {
		line := "\n" + oneLine(link.Label, maxLabelBytes) + " " + link.Address
		if len(heading)+list.Len()+len(line) <= room {
			list.WriteString(line)
		}
	}
	if list.Len() == 0 {
		return ""
	}
	return heading + list.String()
}

// oneLine joins the words of text that fit in limit bytes. A first word that is
// longer, as a Chinese sentence is, gets cut.
func oneLine(text string, limit int) string {
	var line strings.Builder
	for word := range strings.FieldsSeq(text) {
		if line.Len() == 0 {
			line.WriteString(clip.End(word, limit))
			continue
		}
		if line.Len()+len(word) >= limit {
			break
		}
		line.WriteString(" " + word)
	}
	return line.String()
}
