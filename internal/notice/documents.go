package notice

// What opens a notice about a file. A reason, or how much was read, follows on the next line.
var (
	DocumentUnread        = define("document_unread", "I couldn't read the file “%s”.")
	DocumentUnreadUnnamed = define("document_unread_unnamed", "I couldn't read your file.")
	DocumentUnreadPhoto   = define("document_unread_photo", "I couldn't read your picture.")
	DocumentPartly        = define("document_partly", "I read only part of the file “%s”.")
	DocumentPartlyUnnamed = define("document_partly_unnamed", "I read only part of your file.")
)

// How much of a file was read.
var (
	DocumentCharactersRead = defineCounted("document_characters_read",
		"It is too long, so I stopped after %d character. Send the part that matters on its own.",
		"It is too long, so I stopped after %d characters. Send the part that matters on its own.")
	DocumentStoppedOnPage = define("document_stopped_on_page",
		"It is too long, so I stopped on page %d of %d. Send the pages that matter on their own.")
	DocumentScansUnseen = defineCounted("document_scans_unseen",
		"I didn't see %d scanned page, which is page %d. Send it on its own.",
		"I didn't see %d scanned pages, starting with page %d. Send those that matter on their own.")
)

// A text that does not say how it is encoded. The way out follows on the next line.
var (
	DocumentNotUTF8         = define("document_not_utf8", "The file “%s” isn't saved as UTF-8.")
	DocumentNotUTF8Unnamed  = define("document_not_utf8_unnamed", "Your file isn't saved as UTF-8.")
	DocumentAssumedCodePage = define("document_assumed_code_page",
		"I read it as Windows-1252. If its letters come out wrong, save it as UTF-8 and send it again.")
)

// Why a file cannot be read, and the way out.
var (
	DocumentEmpty     = define("document_empty", "It is empty. Check that it was saved, and send it again.")
	DocumentNoText    = define("document_no_text", "I found no text in it. If it holds pictures, send them as photos, or save it as a PDF.")
	DocumentLocked    = define("document_locked", "It needs a password. Send a copy that opens without one.")
	DocumentProtected = define("document_protected", "It is copy-protected. Send a copy without that protection, or paste the text.")
	DocumentDamaged   = define("document_damaged", "It is damaged or incomplete. Save it again, and send the new copy.")
	DocumentOldOffice = define("document_old_office", "It is in an old Office format. Save it as DOCX, XLSX, PPTX or PDF, and send that.")
	DocumentRTF       = define("document_rtf", "It is an RTF file. Save it as DOCX, PDF or plain text, and send that.")
	DocumentAppFormat = define("document_app_format", "It is in one app's own format. Export it as PDF, DOCX or XLSX, and send that.")
	DocumentArchive   = define("document_archive", "It is an archive. Unpack it, and send the files that matter.")
	DocumentVideo     = define("document_video", "It is a video, and I can't watch those. Send a screenshot, or tell me what it shows.")
	DocumentUnknown   = define("document_unknown",
		"I don't know its format. Send a PDF, an Office or OpenDocument file, a picture, or text saved as UTF-8.")
	DocumentPictureFormat = define("document_picture_format", "I can't open this kind of picture. Send it as a photo, or save it as JPEG or PNG.")
	DocumentTooManyPixels = define("document_too_many_pixels", "It has too many pixels. Send it as a photo, or make it smaller.")
	DocumentTooManyPages  = define("document_too_many_pages", "It has too many pages. Send the pages that matter on their own.")
	DocumentTooLarge      = define("document_too_large", "It is too large once it is opened. Send a smaller part of it.")
	DocumentTooSlow       = define("document_too_slow", "It takes too long to read. Send a smaller part of it.")
	DocumentNoRoom        = define("document_no_room", "I have no room for it beside the rest. Send it again on its own.")
	DocumentScanNoRoom    = define("document_scan_no_room", "It is a scan, and I have no room for its pictures. Send it on its own, or paste the text.")
	DocumentNoPoppler     = define("document_no_poppler", "To read PDFs, my owner must install poppler-utils. Until then, paste the text or send photos of the pages.")
	DocumentNoReader      = define("document_no_reader", "I couldn't start reading it. Send it again, and tell my owner if that fails too.")
)
