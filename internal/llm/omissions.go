package llm

import (
	"context"

	"lull/internal/toolname"
)

// Omission is something that the owner asked for, and that a model will not take.
type Omission struct{ What, Fix string }

// Omissions lists what the calls so far have had to leave out.
func (c *Client) Omissions(ctx context.Context) []Omission {
	return c.recall(c.modelName(ctx)).omissions(&c.options)
}

func (d dialect) omissions(options *Options) (all []Omission) {
	if d.cures[omitEffort] && options.ReasoningEffort != "" {
		all = append(all, Omission{"the model refuses model.reasoning_effort, so it is left out", "remove it, or set a value that the model knows"})
	} else if d.cures[toolsWithoutReasoning] && options.ReasoningEffort != "none" {
		all = append(all, Omission{"the model takes tools here only without reasoning, so it does not reason", useResponses})
	}
	if d.cures[omitTemperature] && options.Temperature != nil {
		all = append(all, Omission{"the model refuses model.temperature, so it is left out", "remove it; OpenAI takes it only with model.reasoning_effort: none"})
	}
	for _, t := range d.badTools {
		all = append(all, Omission{"the tool " + toolname.Safe(t.spec.Name) + " is not offered to the model: " + t.why, "update its server, or leave it out under tools"})
	}
	return all
}
