package answer

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"lull/bot/contract"
	"lull/internal/document"
	"lull/internal/notice"
	"lull/internal/prompt"
	"lull/internal/tool"
)

// screenFiles leaves a result only the files that the platform can take, and tells the model and the chat of each.
func (w *work) screenFiles(result tool.Result) tool.Result {
	all := result.Files
	result.Files = nil
	for _, file := range all {
		switch {
		case w.UploadLimit == 0:
			result.Text += fmt.Sprintf("\n[%q was not sent, because this chat takes no files.]", file.Name)
		case len(file.Data) == 0:
			result.Text += fmt.Sprintf("\n[%q was not sent, because it is empty.]", file.Name)
		case int64(len(file.Data)) > w.UploadLimit:
			result.Text += fmt.Sprintf("\n[%q was not sent, because it is too large.]", file.Name)
			w.note(notice.UploadTooLarge.With(file.Name))
		default:
			result.Files = append(result.Files, file)
		}
	}
	for _, file := range result.Files {
		result.Text += "\n" + tool.Queued(file)
	}
	return result
}

// noteMissingFiles tells the chat if a call for a file has failed and no later round has tried again, whatever the model says of that.
func (w *work) noteMissingFiles() {
	for i, c := range w.Calls {
		t, _ := w.tool(c.Tool)
		triedAgain := slices.ContainsFunc(w.Calls[i:], func(later contract.Call) bool { return later.Tool == c.Tool && later.Round != c.Round })
		if !triedAgain && (c.State == contract.CallFailed || c.State == contract.CallDropped) && t.Missed != nil {
			w.note(t.Missed)
		}
	}
}

// keepPictures puts a tool's pictures into the journal. The model is shown those of an MCP server.
// One that it has had made is kept only for an edit, since showing it would cost each later prompt.
func (w *work) keepPictures(t tool.Tool, files []contract.Upload) error {
	for _, file := range files {
		if file.Kind != contract.Photo {
			continue
		}
		reading := contract.Reading{Piece: contract.Piece{Origin: contract.FromModel}}
		image := contract.Image{MediaType: file.MediaType, Data: file.Data}
		if t.Server != "" {
			reading.Origin, image = contract.FromServer, w.prepare(file)
		}
		if image.Data != nil {
			reading.Pictures = []contract.Picture{{Image: image}}
		}
		reading, err := w.host.Journal.SaveReading(reading)
		if err != nil {
			return err
		}
		w.Readings = append(slices.Clip(w.Readings), reading)
		w.showToolsPictures([]contract.Reading{reading})
	}
	return nil
}

// prepare has the child scale a picture for the model. It returns none if that fails or the prompt is full; the chat still gets the file.
func (w *work) prepare(file contract.Upload) contract.Image {
	if len(w.Pictures) >= prompt.MaxPictures {
		return contract.Image{}
	}
	ctx, documents := w.host.Journal.Context(), w.Resources.documents
	stored, remove, err := documents.TempFile(ctx, w.Resources.tempDir, int64(len(file.Data)))
	if err != nil {
		return contract.Image{}
	}
	defer remove()
	if _, err := stored.WriteAt(file.Data, 0); err != nil {
		return contract.Image{}
	}
	content, err := documents.Read(ctx, stored, file.Name, document.Limits{Pictures: 1})
	if err != nil || len(content.Pictures) == 0 {
		return contract.Image{}
	}
	return content.Pictures[0]
}

func (w *work) showToolsPictures(readings []contract.Reading) {
	for _, r := range readings {
		if r.Origin == contract.FromServer {
			w.Pictures = append(w.Pictures, r.Pictures...)
		}
	}
}

// withholdPictures takes the tools' pictures out of each exchange that has a withheld result, since they are a part of that.
func (w *work) withholdPictures() {
	screen := func(readings []contract.Reading, calls []contract.Call) []contract.Reading {
		readings = slices.Clone(readings)
		for i, r := range readings {
			hidesIt := func(c contract.Call) bool { return c.Exchange == r.Exchange && w.isWithheld(c) }
			if r.Origin == contract.FromServer && slices.ContainsFunc(calls, hidesIt) {
				w.Pictures = slices.DeleteFunc(w.Pictures, func(p contract.Picture) bool { return len(r.Pictures) > 0 && p.ID == r.Pictures[0].ID })
				readings[i].Pictures = nil
			}
		}
		return readings
	}
	w.Memory.Readings, w.Readings = screen(w.Memory.Readings, w.Memory.Calls), screen(w.Readings, w.Calls)
}

// newestPicture returns the last that was sent or made in this burst or the exchanges in view. Scanned pages do not count.
// If lull does not have that one, it returns none, because an older picture is not what is meant.
func (w *work) newestPicture() (contract.Image, bool) {
	readings := slices.Concat(w.Memory.Readings, w.Readings)
	lost := w.lastLostPicture(readings)
	for _, r := range slices.Backward(readings) {
		isTools := r.Ref == ""
		if at := inTime(r.Exchange); at < lost || at == lost && !isTools {
			break
		}
		if len(r.Pictures) > 0 && r.Origin != contract.FromDocument {
			return w.LoadPicture(r.Pictures[len(r.Pictures)-1].ID)
		}
		if isTools { // it could not be kept
			break
		}
	}
	return contract.Image{}, false
}

// lastLostPicture returns the latest exchange whose last photo could not be read, or that was stopped after a tool had sent a file.
func (w *work) lastLostPicture(readings []contract.Reading) (exchange int64) {
	for _, m := range slices.Concat(w.Memory.History, w.Messages) {
		for _, file := range m.Files {
			isRead := slices.ContainsFunc(readings, func(r contract.Reading) bool { return r.Ref == file.Ref })
			if file.Kind == contract.Photo && isRead {
				exchange = 0
			} else if file.Kind == contract.Photo {
				exchange = inTime(m.Exchange)
			}
		}
	}
	for _, c := range w.Memory.Calls {
		if t, _ := w.tool(c.Tool); !c.Answered && !t.Local && strings.Contains(c.Result, tool.IsQueued) {
			exchange = max(exchange, c.Exchange)
		}
	}
	return exchange
}

// inTime puts the burst, whose exchange is 0, after the history.
func inTime(exchange int64) int64 { return cmp.Or(exchange, math.MaxInt64) }
