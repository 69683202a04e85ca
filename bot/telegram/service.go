package telegram

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

// irregularReports are the fields of service messages whose names break the rule of namesReport.
const irregularReports = `
	new_chat_members left_chat_member chat_owner_left new_chat_title new_chat_photo delete_chat_photo
	pinned_message chat_background_set general_forum_topic_hidden general_forum_topic_unhidden
	checklist_tasks_done successful_payment refunded_payment suggested_post_paid ton_wallet_transfer
	gift unique_gift gift_upgrade_sent connected_website passport_data web_app_data`

// isServiceMessage tells a report, such as a pin or a new member, from
// something that a person sent and that is of an unknown kind.
func (u *update) isServiceMessage() bool {
	var fields struct {
		Message map[string]json.RawMessage `json:"message"`
		Edit    map[string]json.RawMessage `json:"edited_message"`
	}
	_ = json.Unmarshal(u.raw, &fields) // it has been decoded once already
	names := slices.Collect(maps.Keys(fields.Message))
	names = slices.AppendSeq(names, maps.Keys(fields.Edit))
	return slices.ContainsFunc(names, namesReport)
}

// namesReport goes by the form of a field's name, since nothing else marks a service message. Content
// is named for what it is, as in "live_photo", and a report for what happened, as in "boost_added".
func namesReport(field string) bool {
	firstWord, rest, _ := strings.Cut(field, "_")
	if firstWord == "is" || firstWord == "has" { // a flag that any message may carry
		return false
	}
	return strings.HasSuffix(rest, "ed") || slices.Contains(strings.Fields(irregularReports), field)
}
