import { type Flag, FLAGS } from '../../core/project/types.ts'
import { Dialog } from '../components/Dialog.tsx'

export function FlagDialog({ onFlag, onClose }: { onFlag(flag: Flag): unknown; onClose(): void }) {
  return (
    <Dialog title="Flag this item" onSubmit={(form) => void onFlag(form.get('flag') as Flag)} onClose={onClose}>
      <div
        className="stack"
        onKeyDown={({ code, currentTarget }) =>
          currentTarget.querySelectorAll('button')[Number(/^(?:Digit|Numpad)(\d)$/.exec(code)?.[1]) - 1]?.click()
        }
      >
        {Object.entries(FLAGS).map(([flag, text], index) => (
          <button key={flag} className="entry" name="flag" value={flag}>
            <kbd>{index + 1}</kbd> {text}
          </button>
        ))}
      </div>
      <p className="muted">A flagged item neither trains nor scores.</p>
    </Dialog>
  )
}

export function NoteDialog({ note, onSave, onClose }: { note: string; onSave(note: string): void; onClose(): void }) {
  return (
    <Dialog title="Note" action="Save" onSubmit={(form) => onSave(String(form.get('note')).trim())} onClose={onClose}>
      <textarea
        name="note"
        aria-label="Note"
        rows={4}
        dir="auto"
        defaultValue={note}
        onKeyDown={(event) => {
          if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing) return
          event.preventDefault()
          event.currentTarget.form!.requestSubmit()
        }}
      />
      <p className="muted">Enter saves. Shift and Enter start a new line.</p>
    </Dialog>
  )
}
