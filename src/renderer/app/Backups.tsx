import { useQuery } from '@tanstack/react-query'
import { counted } from '../../core/text.ts'
import { backupReason, localTime, sizeOnDisk } from '../../core/wording.ts'
import { Dialog } from '../components/Dialog.tsx'
import { attempt, jobs, queryOf, shell } from './calls.ts'
import { notify } from './notices.ts'

async function restore(file: string, backup: string): Promise<void> {
  const restored = await jobs.restore(file, backup)
  await shell.openProject(restored)
  notify(`The backup is now the project ${restored}. ${file} is as it was.`)
}

export function Backups({ file, problem, onClose }: { file: string; problem?: string; onClose(): void }) {
  const { data: backups } = useQuery({ ...queryOf('shell', 'backups', file), gcTime: 0 })
  const { data: state } = useQuery(queryOf('shell', 'state'))
  if (!backups) return null
  const submit = (form: FormData) => void attempt(() => restore(file, String(form.get('backup'))))
  return (
    <Dialog
      title={`Backups of ${file.split(/[\\/]/).at(-1)}`}
      action={backups.length > 0 ? 'Restore as a new project' : undefined}
      onSubmit={backups.length > 0 ? submit : undefined}
      onClose={onClose}
    >
      {problem && <p className="bad">{problem}</p>}
      {backups.length === 0 && <p>There are none yet.</p>}
      {backups.map((backup, at) => (
        <label key={backup.name}>
          <input type="radio" name="backup" value={backup.name} defaultChecked={at === 0} /> {localTime(backup.time)}{' '}
          <span className="muted">
            ·{' '}
            {[counted(backup.changes, 'change'), sizeOnDisk(backup.bytes), backupReason(backup)]
              .filter(Boolean)
              .join(' · ')}
          </span>
        </label>
      ))}
      <p className="muted">
        One is made every half hour while you judge, and when you close the project. They lie in a folder beside it, so
        keep a copy on another disk too. Restoring replaces nothing.
      </p>
      {state?.file === file && !problem && (
        <div>
          <button type="button" onClick={() => attempt(() => jobs.backUp())}>
            Back up now
          </button>
        </div>
      )}
    </Dialog>
  )
}
