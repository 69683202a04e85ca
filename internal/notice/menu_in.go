package notice

import (
	"encoding/json"
	"strings"
)

// MenuIn returns each chat command's description in one of Languages, by the
// command's name. Unlike Text.In it neither decodes the whole catalogue nor
// keeps it, since a platform reads the menus of all languages at each start.
func MenuIn(code string) map[string]string {
	var translations map[menuID]undecoded
	content, _ := catalogueFiles.ReadFile("catalogues/" + code + ".json") // a language without one reads as English
	_ = json.Unmarshal(content, &translations)
	descriptions := make(map[string]string, len(menu))
	for command, sentence := range menu {
		description := sentence.english[other]
		_ = json.Unmarshal(translations[menuID(sentence.id)], &description)
		descriptions[command] = description
	}
	return descriptions
}

// menuID is the ID of a menu's sentence. All other IDs decode as "".
type menuID string

func (id *menuID) UnmarshalText(text []byte) error {
	if strings.HasPrefix(string(text), "menu_") {
		*id = menuID(text)
	}
	return nil
}

// undecoded is json.RawMessage without the copy.
type undecoded []byte

func (u *undecoded) UnmarshalJSON(data []byte) error {
	*u = data
	return nil
}
