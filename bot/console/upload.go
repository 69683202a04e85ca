package console

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"lull/bot"
	"lull/bot/failure"
	"lull/internal/notice"
	"lull/internal/terminal"
	"lull/internal/upload"
)

const (
	maxUpload = 50 * megabyte

	// defaultFolder keeps what a model has named out of the working directory, where a program might run it.
	defaultFolder = "lull-files"
)

// UploadLimit implements bot.Uploader.
func (p *Platform) UploadLimit(bot.FileKind) int64 { return maxUpload }

// Upload implements bot.Uploader. It saves the file and prints its path.
func (p *Platform) Upload(_ context.Context, out bot.Outgoing) (string, error) {
	if err := upload.Check(out.File, p.UploadLimit); err != nil {
		return "", err
	}
	path, err := save(cmp.Or(p.options.Folder, defaultFolder), out.File)
	if err != nil {
		return "", &failure.Error{Class: failure.Permanent, Summary: "cannot save the file", Detail: err.Error()}
	}
	if err := p.print(p.options.Out, terminal.Text(notice.ConsoleSaved.With(path).In(p.options.Language))); err != nil {
		return "", failure.From(err, failure.Fatal)
	}
	return out.Key, nil
}

func save(folder string, file *bot.Upload) (path string, _ error) {
	folder, err := filepath.Abs(folder)
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return "", err
	}
	saved, err := createNew(folder, file)
	if err != nil {
		return "", err
	}
	_, err = saved.Write(file.Data)
	if err := errors.Join(err, saved.Close()); err != nil {
		_ = os.Remove(saved.Name()) // half a file would pass for a whole one
		return "", err
	}
	return saved.Name(), nil
}

// createNew numbers a name that is taken.
func createNew(folder string, file *bot.Upload) (*os.File, error) {
	for n, suffix := 2, ""; ; n++ {
		created, err := os.OpenFile(filepath.Join(folder, upload.Name(file, suffix)), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if !errors.Is(err, fs.ErrExist) {
			return created, err
		}
		suffix = fmt.Sprint("-", n)
	}
}
