package conformance

import (
	"bytes"
	"errors"
	"testing"

	"lull/bot"
)

func checkStream(t *testing.T, h Harness) {
	streamer := need[bot.Streamer](t, h.Platform())
	files := need[Files](t, h)
	inbox := &Inbox{}
	Listen(t, h.Platform(), inbox)
	content := bytes.Repeat([]byte("a line of the file\n"), 10_000)
	size := int64(len(content))
	files.SendFile("notes.txt", content)
	received := inbox.Messages(t, 1)[0].Files
	if len(received) != 1 {
		t.Fatalf("the message has the files %+v, want one", received)
	}
	file := received[0]

	var written bytes.Buffer
	err := streamer.Stream(t.Context(), file, size, &written)
	if err != nil || !bytes.Equal(written.Bytes(), content) {
		t.Errorf("Stream wrote %d bytes of %d and returned %v", written.Len(), size, err)
	}

	written.Reset()
	err = streamer.Stream(t.Context(), file, size-1, &written)
	if !errors.Is(err, bot.ErrTooLarge) || written.Len() > 0 {
		t.Errorf("Stream wrote %d bytes and returned %v, want ErrTooLarge by the known size", written.Len(), err)
	}
}

// Download returns what a platform streams of a file.
func Download(t *testing.T, from bot.Streamer, file bot.File, limit int64) ([]byte, error) {
	var content bytes.Buffer
	err := from.Stream(t.Context(), file, limit, &content)
	return content.Bytes(), err
}
