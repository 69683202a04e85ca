package speech

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"os/exec"
	"time"

	"lull/bot/failure"
)

// maxWAVBytes is above a voice note's limit, which Piper's WAV of a long answer would pass.
// A WAV only flows through lull, so its size costs no memory.
const maxWAVBytes = 64 << 20

// ErrNoEncoder is Speak's error if opusenc is needed and missing.
var ErrNoEncoder = permanent("the speech server sends WAV, which needs opusenc; install the package opus-tools")

// encode turns WAV into Ogg Opus, since a WAV would arrive as a mere file. The context's deadline ends the encoder.
func encode(ctx context.Context, wav io.Reader) ([]byte, error) {
	program, err := exec.LookPath("opusenc")
	if err != nil {
		return nil, ErrNoEncoder
	}
	input := watchedReader{reader: http.MaxBytesReader(nil, io.NopCloser(wav), maxWAVBytes)}
	var output boundedBuffer
	cmd := exec.CommandContext(ctx, program, "--quiet", "--bitrate", "32", "--downmix-mono", "-", "-")
	cmd.Stdin, cmd.Stdout = &input, &output
	cmd.Env = []string{"LC_ALL=C"} // none of lull's, which holds secrets
	cmd.WaitDelay = time.Second
	err = cmd.Run()

	_, tooLarge := errors.AsType[*http.MaxBytesError](input.err)
	_, brokeOff := errors.AsType[*failure.Error](input.err)
	switch {
	case tooLarge:
		return nil, permanent("the speech server's WAV is larger than 64 MiB")
	case brokeOff:
		return nil, input.err
	case err == nil, output.kept.Len() > maxNoteBytes: // the caller refuses what is too large
		return output.kept.Bytes(), nil
	case cmd.ProcessState == nil || !cmd.ProcessState.Exited():
		return nil, retryable("opusenc did not run to its end: " + err.Error())
	}
	return nil, permanent("opusenc cannot read the speech server's WAV: " + err.Error())
}

// watchedReader keeps its last error, which the encoder's exit status would hide.
type watchedReader struct {
	reader io.Reader
	err    error
}

func (r *watchedReader) Read(p []byte) (n int, _ error) {
	n, r.err = r.reader.Read(p)
	return n, r.err
}

// boundedBuffer takes no more once it holds too much for a voice note.
type boundedBuffer struct{ kept bytes.Buffer }

func (b *boundedBuffer) Write(p []byte) (int, error) {
	if b.kept.Len() > maxNoteBytes {
		return 0, io.ErrShortWrite
	}
	return b.kept.Write(p)
}
