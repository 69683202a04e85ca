package command

import (
	"strings"

	"lull/internal/notice"
	"lull/store"
)

var (
	voiceChoices = map[string]store.Voice{"auto": store.VoiceAuto, "default": store.VoiceAuto, "on": store.VoiceOn, "off": store.VoiceOff}
	voiceIs      = map[store.Voice]notice.Sentence{store.VoiceAuto: notice.VoiceIsAuto, store.VoiceOn: notice.VoiceIsOn, store.VoiceOff: notice.VoiceIsOff}
)

func voice(r Request) Outcome {
	wanted, known := voiceChoices[strings.ToLower(r.Argument)]
	switch {
	case !r.Speaks || r.UploadLimit == 0:
		return say(notice.NoSpeaker.Text())
	case !known:
		return say(voiceIs[r.Tx.Conversations.Voice(r.Conversation)].Text().Then(notice.VoiceHelp.Text()))
	case !r.mayChange():
		return say(notice.OwnersOnly.Text())
	}
	r.Tx.Conversations.SetVoice(r.Conversation, wanted)
	return say(voiceIs[wanted].Text())
}
