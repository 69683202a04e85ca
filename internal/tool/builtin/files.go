package builtin

import (
	"lull/bot/contract"
	"lull/internal/attach"
	"lull/internal/notice"
	"lull/internal/tool"
)

// maxFileArguments is about twice what a model may write in one answer.
const maxFileArguments = 64 << 10

func fileTool() tool.Tool {
	return tool.Tool{
		ToolSpec: contract.ToolSpec{
			Name: "send_file", Description: "If asked, send a text file.",
			Parameters: `{"type":"object","properties":{"name":{"type":"string"},"content":{"type":"string"}},"required":["name","content"]}`,
		},
		Effect: true, Local: true, ArgumentBytes: maxFileArguments, Missed: notice.NoFileMade.Text(),
	}
}

func sendFile(a arguments) Outcome {
	file, err := attach.Text(a.Name, a.Content)
	if err != nil {
		return failed(err.Error())
	}
	return Outcome{Result: tool.Queued(file), Files: []contract.Upload{file}}
}
