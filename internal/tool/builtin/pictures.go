package builtin

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"lull/bot/contract"
	"lull/bot/failure"
	"lull/internal/notice"
	"lull/internal/tool"
	"lull/store"
)

// PicturesAtOnce bounds the memory that the servers' replies take, as base64 and as pictures.
const PicturesAtOnce = 2

const paintingTime = 5 * time.Minute

func (s Scope) pictureTool(painter contract.Painter) tool.Tool {
	return tool.Tool{
		ToolSpec: contract.ToolSpec{
			Name: "make_picture", Description: "Make and send a picture. With edit, change the newest one.",
			Parameters: `{"type":"object","properties":{"prompt":{"type":"string"},"edit":{"type":"boolean"}},"required":["prompt"]}`,
		},
		Effect: true, Patience: paintingTime, Missed: notice.NoPictureMade.Text(),
		Check: func(_ context.Context, call tool.Call) error {
			_, _, err := pictureWanted(call)
			return err
		},
		Run: func(ctx context.Context, call tool.Call) (tool.Result, error) { return s.paint(ctx, painter, call) },
	}
}

// pictureWanted returns the prompt, and for an edit the picture to change.
func pictureWanted(call tool.Call) (prompt string, from *contract.Image, _ error) {
	a, err := decode(call.Arguments)
	switch {
	case err != nil:
		return "", nil, err
	case strings.TrimSpace(a.Prompt) == "":
		return "", nil, errors.New("prompt is missing")
	case !bool(a.Edit):
		return a.Prompt, nil, nil
	}
	newest, found := call.NewestPicture()
	if !found {
		return "", nil, errors.New("there is no picture in view to edit; ask the person to send it again")
	}
	return a.Prompt, &newest, nil
}

// paint counts a picture before it is made, and takes that back only if it surely was not.
func (s Scope) paint(ctx context.Context, painter contract.Painter, call tool.Call) (tool.Result, error) {
	release, err := s.Painting.Take(ctx, 1)
	if err != nil {
		return tool.Result{}, failure.From(err, failure.NotYet)
	}
	defer release()
	prompt, from, err := pictureWanted(call)
	if err == nil {
		err = s.countPicture()
	}
	if err != nil {
		return tool.Result{}, failure.From(err, failure.Permanent)
	}
	picture, err := painter.Paint(ctx, prompt, from)
	if err == nil {
		return tool.Result{Text: "The picture is made.", Files: []contract.Upload{picture}}, nil
	}
	if class := failure.From(err, failure.Unsure).Class; class == failure.Permanent || class == failure.NotYet {
		_ = s.Store.Update(func(tx *store.Tx) { tx.Spending.CountPictures(s.Account, s.Person, -1) }) // failing that, it counts
	}
	return tool.Result{}, err
}

func (s Scope) countPicture() error {
	var isOver bool
	err := s.Store.Update(func(tx *store.Tx) {
		today := tx.Spending.CountPictures(s.Account, s.Person, 1)
		isOver = !s.Owner && s.PicturesPerDay > 0 && today > s.PicturesPerDay
		if isOver {
			tx.Spending.CountPictures(s.Account, s.Person, -1)
		}
	})
	if err == nil && isOver {
		return fmt.Errorf("the person has reached the limit of %d pictures a day; tell them so", s.PicturesPerDay)
	}
	return err
}
