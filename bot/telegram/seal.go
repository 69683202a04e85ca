package telegram

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"strconv"
	"strings"

	"lull/bot"
)

const (
	sealSeparator  = "|"
	signatureBytes = 9 // each guess costs a press
)

// sealer writes a button's place into its data, because a press comes without its message under some
// values of the bot's callback_query_mode. The place is signed, since a client can send any data.
type sealer struct{ key string }

// seal returns "command|chat|topic|signature", or the bare command if that is too long.
func (s sealer) seal(command string, place bot.Chat) string {
	sealed := s.signed(command, place.ID, place.Topic)
	if len(sealed) > maxButtonData {
		return command
	}
	return sealed
}

func (s sealer) signed(command, chat, topic string) string {
	content := strings.Join([]string{command, chat, topic}, sealSeparator)
	mac := hmac.New(sha256.New, []byte(s.key))
	mac.Write([]byte(content))
	signature := mac.Sum(nil)[:signatureBytes]
	return content + sealSeparator + base64.RawURLEncoding.EncodeToString(signature)
}

// open returns a button's command and, if the seal is good, a message that stands in for the button's own.
func (s sealer) open(data string) (command string, standIn *message) {
	parts := strings.Split(data, sealSeparator)
	if len(parts) != 4 {
		return data, nil
	}
	command, chatID, topicID := parts[0], parts[1], parts[2]
	if !hmac.Equal([]byte(data), []byte(s.signed(command, chatID, topicID))) {
		return command, nil
	}
	standIn = &message{InTopic: topicID != ""}
	standIn.Chat.ID, _ = strconv.ParseInt(chatID, 10, 64) // lull wrote both numbers itself
	standIn.Thread, _ = strconv.ParseInt(topicID, 10, 64)
	if standIn.Chat.ID < 0 {
		standIn.Chat.Type = "group"
	}
	return command, standIn
}
