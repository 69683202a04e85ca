package answer

import (
	"context"

	"lull/internal/crash"
	"lull/internal/document"
	"lull/internal/models"
	"lull/internal/share"
)

const (
	mediaBytes     = 8 << 20 // of pictures and recordings in memory, in all turns together
	toolFileBytes  = 6 << 20 // of the files in tools' results, until they are stored
	transcriptions = 6       // at a time
)

// Resources are what all turns of a process share.
type Resources struct {
	documents                     *document.Reader
	tempDir                       string
	media, toolFiles, transcriber *share.Pool
}

// NewResources keeps downloads in tempDir, or with "" in the system's temporary folder.
func NewResources(documents *document.Reader, tempDir string) *Resources {
	if documents == nil {
		documents = document.NewReader()
	}
	return &Resources{
		documents: documents, tempDir: tempDir,
		media: share.NewPool(mediaBytes), toolFiles: share.NewPool(toolFileBytes), transcriber: share.NewPool(transcriptions),
	}
}

// reserve waits until so many bytes of media may be in memory. It holds no slot while it waits.
func (r *Resources) reserve(ctx context.Context, bytes int64, slot models.Slot) (release func(), err error) {
	return r.media.Take(ctx, bytes, slot.Free)
}

// reserveForFiles returns a tool.Call's ReserveForFiles, and the function that ends all its reservations, even one that comes later.
func (r *Resources) reserveForFiles() (reserve func(context.Context, int64) error, release func()) {
	held, end := context.WithCancel(context.Background())
	return func(ctx context.Context, bytes int64) error {
		giveBack, err := r.toolFiles.Take(ctx, bytes)
		if err == nil {
			context.AfterFunc(held, crash.Guarded(giveBack))
		}
		return err
	}, end
}
