package painter

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"net/http"
	"time"

	"lull/bot/contract"
	"lull/bot/failure"
	"lull/internal/wire"
)

const (
	maxPictureBytes = 10 << 20
	maxReplyBytes   = 14 << 20 // such a picture in base64, and the JSON around it
	maxAddressBytes = 8 << 10

	downloadSilence = time.Minute
	downloadTime    = 5 * time.Minute
)

// encoded is a picture in base64, bare or as a data URI. It is decoded from the reply's own bytes, to spare a copy.
type encoded []byte

func (e *encoded) UnmarshalText(text []byte) (err error) {
	text = text[bytes.IndexByte(text, ',')+1:]
	*e, err = base64.RawStdEncoding.AppendDecode(nil, bytes.TrimRight(text, "=\r\n"))
	return err
}

// location is a picture's URL, which may hold the picture itself.
type location struct {
	address string
	picture encoded
}

func (l *location) UnmarshalText(text []byte) error {
	if bytes.HasPrefix(text, []byte("data:")) {
		return l.picture.UnmarshalText(text)
	}
	if len(text) <= maxAddressBytes {
		l.address = string(text)
	}
	return nil
}

// pictureIn reads a reply that reports success. Whatever is wrong with it, a picture may have been paid for.
func (c *Client) pictureIn(ctx context.Context, body []byte) (contract.Upload, error) {
	var reply struct {
		Data [1]struct {
			Picture encoded `json:"b64_json"`
			URL     location
		}
	}
	unreadable := json.Unmarshal(body, &reply)
	first := reply.Data[0]
	var data []byte
	var err error
	switch {
	case unreadable != nil:
		err = failed(failure.Unsure, "the picture server's answer cannot be read; "+checkBase)
	case len(first.Picture) > 0:
		data = first.Picture
	case len(first.URL.picture) > 0:
		data = first.URL.picture
	case first.URL.address != "":
		data, err = c.download(ctx, first.URL.address)
	case reportsError(body):
		err = c.refusal(http.StatusOK, body, false)
	default:
		err = failed(failure.Unsure, "the picture server's answer holds no picture")
	}
	if err != nil {
		return contract.Upload{}, err
	}
	if len(data) > maxPictureBytes {
		return contract.Upload{}, tooLarge()
	}
	picture, isPicture := asPhoto(data)
	if !isPicture {
		return contract.Upload{}, failed(failure.Unsure, "what the picture server made is not a PNG, JPEG or WebP")
	}
	return picture, nil
}

func reportsError(body []byte) bool {
	var reply struct{ Error json.RawMessage }
	return len(body) <= maxRefusalBytes && json.Unmarshal(body, &reply) == nil && len(reply.Error) > 0 && string(reply.Error) != "null"
}

func (c *Client) download(ctx context.Context, address string) ([]byte, error) {
	const label = "the picture was made, but cannot be fetched"
	target, err := c.base.Parse(address)
	if err != nil {
		return nil, failed(failure.Unsure, label+": its address is not a URL")
	}
	var data bytes.Buffer
	err = wire.Download{
		Client: &http.Client{Transport: c.guard}, URL: target.String(), Secret: c.options.APIKey, Label: label,
		Silence: downloadSilence, Timeout: downloadTime,
		Classify: func(int) failure.Class { return failure.Unsure },
	}.Copy(ctx, &data, maxPictureBytes)
	switch {
	case errors.Is(err, contract.ErrTooLarge):
		return nil, tooLarge()
	case err != nil:
		return nil, failed(failure.Unsure, err.Error())
	}
	return data.Bytes(), nil
}

func asPhoto(data []byte) (_ contract.Upload, isPicture bool) {
	mediaType := http.DetectContentType(data)
	name, isPicture := map[string]string{"image/png": "picture.png", "image/jpeg": "picture.jpg", "image/webp": "picture.webp"}[mediaType]
	return contract.Upload{Kind: contract.Photo, Name: name, MediaType: mediaType, Data: data}, isPicture
}

func tooLarge() error { return failed(failure.Unsure, "the picture is larger than 10 MiB") }
