package notice

// Spoken answers.
var (
	VoiceIsAuto    = define("voice_is_auto", "I answer a voice note with text and a voice note.")
	VoiceIsOn      = define("voice_is_on", "I send every answer as text and as a voice note.")
	VoiceIsOff     = define("voice_is_off", "I answer only in text.")
	VoiceHelp      = define("voice_help", "To change that, send /voice auto, /voice on or /voice off.")
	NoSpeaker      = define("no_speaker", "I can't speak, because my owner has set up no speech server.")
	VoiceFailed    = define("voice_failed", "I couldn't send that answer as a voice note.")
	VoiceForbidden = define("voice_forbidden", "This chat doesn't take voice notes from me, so I answer only in text. If you allow them, send /voice auto.")
)

// Files that have not gone out.
var (
	NoFileMade      = define("no_file_made", "A file could not be made.")
	NoPictureMade   = define("no_picture_made", "A picture could not be made.")
	NoRoomForFile   = define("no_room_for_file", "I couldn't send a file, because I have no room to store it.")
	UploadTooLarge  = define("upload_too_large", "The file “%s” is too large to send here.")
	UploadFailed    = define("upload_failed", "I couldn't send the file “%s”; send /resend to try again.")
	UploadUnsure    = define("upload_unsure", "The file “%s” may not have reached you; if so, send /resend.")
	UploadForbidden = define("upload_forbidden", "I am not allowed to send the file “%s” here. Once I am, send /resend.")
)
