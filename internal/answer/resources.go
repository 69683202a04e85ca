package answer

import (
	"context"

	"golang.org/x/sync/semaphore"

	"lull/internal/document"
	"lull/internal/models"
)

const (
	// mediaBudget bounds the pictures and recordings that are in memory at a time, in all turns together.
	mediaBudget = 12 << 20

	// maxReaders bounds the turns that read files at a time, so that stalled downloads leave room for other turns.
	maxReaders = 64
)

// Resources are what all turns of a process share.
type Resources struct {
	documents *document.Reader
	tempDir   string
	media     *semaphore.Weighted
	readers   *semaphore.Weighted
}

// NewResources keeps downloads in tempDir, or with "" in the system's temporary folder.
func NewResources(documents *document.Reader, tempDir string) *Resources {
	if documents == nil {
		documents = document.NewReader()
	}
	return &Resources{
		documents: documents, tempDir: tempDir,
		media: semaphore.NewWeighted(mediaBudget), readers: semaphore.NewWeighted(maxReaders),
	}
}

// reserve waits until so many bytes of media may be in memory. It holds no slot while it waits.
func (r *Resources) reserve(ctx context.Context, bytes int64, slot models.Slot) (release func(), err error) {
	if bytes == 0 {
		return func() {}, nil
	}
	bytes = min(bytes, mediaBudget)
	if !r.media.TryAcquire(bytes) {
		slot.Free()
		if err := r.media.Acquire(ctx, bytes); err != nil {
			return nil, err
		}
	}
	return func() { r.media.Release(bytes) }, nil
}
