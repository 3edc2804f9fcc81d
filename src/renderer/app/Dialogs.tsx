// The dialogs that the menu opens too, with or without a project.
import { startEmpty } from '../welcome/starts.ts'
import { Backups } from './Backups.tsx'
import { attempt, bridge } from './calls.ts'
import { KeyList } from './KeyList.tsx'
import { Settings } from './Settings.tsx'
import { shownDialog } from './shown-dialog.ts'

bridge.listen((event) => {
  if (event.kind === 'backups') shownDialog.set(event)
  else if (event.kind === 'project') shownDialog.set(null)
  else if (event.kind === 'menu' && event.choice === 'new') void attempt(() => startEmpty(false))
  else if (event.kind === 'menu') shownDialog.set({ kind: event.choice as 'settings' | 'keys' })
})

export function Dialogs() {
  const shown = shownDialog.use()
  const close = () => shownDialog.set(null)
  if (!shown) return null
  if (shown.kind === 'backups') return <Backups {...shown} onClose={close} />
  return shown.kind === 'settings' ? <Settings onClose={close} /> : <KeyList onClose={close} />
}
