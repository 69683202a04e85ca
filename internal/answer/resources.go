package answer

import (
	"context"

	"lull/internal/document"
	"lull/internal/models"
	"lull/internal/share"
)

const (
	mediaBytes     = 8 << 20 // of pictures and recordings in memory, in all turns together
	transcriptions = 6       // at a time
)

// Resources are what all turns of a process share.
type Resources struct {
	documents          *document.Reader
	tempDir            string
	media, transcriber *share.Pool
}

// NewResources keeps downloads in tempDir, or with "" in the system's temporary folder.
func NewResources(documents *document.Reader, tempDir string) *Resources {
	if documents == nil {
		documents = document.NewReader()
	}
	return &Resources{documents: documents, tempDir: tempDir, media: share.NewPool(mediaBytes), transcriber: share.NewPool(transcriptions)}
}

// reserve waits until so many bytes of media may be in memory. It holds no slot while it waits.
func (r *Resources) reserve(ctx context.Context, bytes int64, slot models.Slot) (release func(), err error) {
	return r.media.Take(ctx, bytes, slot.Free)
}
