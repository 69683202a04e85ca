package bot

import (
	"lull/bot/contract"
	"lull/internal/answer"
)

// jobBytes is about how much text a job keeps in memory.
func jobBytes(job answer.Job) int {
	const copies = 3 // of the burst in a model call, where the prompt's size does not bound it
	memory := job.Memory
	return len(memory.Summary) +
		copies*sum(messageBytes, job.Messages) +
		sum(messageBytes, job.Overheard, memory.History) +
		sum(callBytes, job.Calls, memory.Calls) +
		sum(func(r contract.Reading) int { return len(r.Text) }, job.Readings, memory.Readings) +
		sum(func(f contract.Fact) int { return len(f.Text) }, memory.Facts)
}

func messageBytes(m contract.Message) int {
	const fields = 400 // so that many short lines count too
	return fields + m.Size()
}

func callBytes(c contract.Call) int {
	return len(c.Said) + len(c.Arguments) + len(c.Echo) + len(c.Result)
}

func sum[T any](size func(T) int, lists ...[]T) (total int) {
	for _, list := range lists {
		for _, item := range list {
			total += size(item)
		}
	}
	return total
}
