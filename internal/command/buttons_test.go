package command

import "testing"

func TestOnlyButtonCommandsPass(t *testing.T) {
	for _, text := range []string{"/yes", "/no #1", "/no #12", "/retry", "/resend #3", "/resend #123"} {
		if !IsButton(text) {
			t.Errorf("%q is refused", text)
		}
	}
	for _, text := range []string{
		"", "yes", "hello", "/YES", " /yes", "/yes ", "/yes\n", "/yes@lull_bot", "/yesterday", "/forget", "/forget #1",
		"/yes 1", "/yes #", "/yes #-1", "/yes #+1", "/yes #1_0", "/yes #٣", "/yes #1 #2", "/yes #1 more", "/yes #1\n",
		"/yes #99999999999999999999",
	} {
		if IsButton(text) {
			t.Errorf("%q passes", text)
		}
	}
}
