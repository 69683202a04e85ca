package rank

import (
	"slices"
	"testing"
)

func TestBest(t *testing.T) {
	texts := []string{
		"getTides: the times of high water",
		"water_plants: waters the plants in the garden",
		"the the the the",
		"Café menus",
		"查询天气",
	}
	for query, want := range map[string][]int{
		"high water": {0, 1},
		"the tide":   {0, 2},
		"PLANT":      {1},
		"cafe menu":  {3},
		"明天天气":       {4},
		"nothing":    nil,
		"":           nil,
	} {
		if got := Best(query, texts, 2); !slices.Equal(got, want) {
			t.Errorf("%q: got %v, want %v", query, got, want)
		}
	}
}
