package admin

import (
	"fmt"
	"net/http"

	"lull/store"
)

// deed is what a press of one of a task's buttons did.
type deed int64

const (
	foundNoTask deed = iota + 1
	foundOpenRun
	ran
	paused
	resumed
	deleted
)

// deeds are told in the past tense, so that each stays true whatever happens to the task next.
var deeds = map[deed]string{
	foundNoTask:  unchanged + "There was no task %d.",
	foundOpenRun: unchanged + "Task %d had a run that had not ended.",
	ran:          "Queued a run of task %d.",
	paused:       "Paused task %d.",
	resumed:      "Resumed task %d.",
	deleted:      "Deleted task %d.",
}

// forTask lets no button reach a reminder, though those share their IDs with the tasks.
func (s *server) forTask(press func(tx *store.Tx, id int64) deed) http.HandlerFunc {
	return forID(func(id int64) (subject, error) {
		about := subject{task: id}
		err := s.Store.Update(func(tx *store.Tx) {
			about.did = foundNoTask
			if task, _ := tx.Reminders.Get(id); task.IsTask {
				about.did = press(tx, id)
			}
		})
		if err != nil {
			return about, err
		}
		s.Log.Info("a button of a task was pressed", "result", fmt.Sprintf(deeds[about.did], id))
		if about.did == deleted {
			_ = s.Store.Scrub() // if it fails it stays due, and the bot tries again
		}
		return about, nil
	})
}

func runTask(tx *store.Tx, id int64) deed {
	if tx.Tasks.RunNow(id) != nil {
		return foundOpenRun
	}
	return ran
}

func pauseTask(tx *store.Tx, id int64) deed {
	tx.Tasks.SetPaused(id, true)
	return paused
}

func resumeTask(tx *store.Tx, id int64) deed {
	tx.Tasks.SetPaused(id, false)
	return resumed
}

func deleteTask(tx *store.Tx, id int64) deed {
	tx.Reminders.Cancel(id)
	return deleted
}

func (v *view) readTasks(tx *store.Tx) {
	v.AllTasks, v.PausedTasks = tx.Reports.CountTasks(), len(tx.Reports.PausedTasks())
	at := &v.Address
	at.taskPage = max(1, min(at.taskPage, v.lastTaskPage()))
	v.Tasks = tx.Reports.Tasks(at.onlyPaused != 0, int(at.taskPage-1)*tasksShown, tasksShown)
	if format, known := deeds[at.did]; known {
		v.TaskOutcome.Text = fmt.Sprintf(format, at.task)
	}
}

func (v *view) lastTaskPage() int64 {
	listed := v.AllTasks
	if v.Address.onlyPaused != 0 {
		listed = v.PausedTasks
	}
	return int64(listed+tasksShown-1) / tasksShown
}
