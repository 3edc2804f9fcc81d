// Every change that an annotator makes goes through here, so that "saved" is shown only when it is on the disk.
import { attempt, bridge, store } from './calls.ts'
import { signal } from './signal.ts'

export const saving = signal<{ pending: number; last: 'saved' | 'failed' | null }>({ pending: 0, last: null })

bridge.listen(({ kind }) => kind === 'project' && saving.set({ ...saving.get(), last: null }))

/** Gives undefined if the change was not saved. */
export async function save<T>(write: () => Promise<T>): Promise<{ result: T } | undefined> {
  const { pending, last } = saving.get()
  saving.set({ pending: pending + 1, last: pending === 0 ? null : last })
  const done = await attempt(async () => ({ result: await write() }))
  // Of changes that overlap, one failure is enough.
  saving.set({ pending: saving.get().pending - 1, last: done && saving.get().last !== 'failed' ? 'saved' : 'failed' })
  return done
}

/** The items that the last undo or redo changed. */
export const stepped = signal<{ direction: 'undo' | 'redo'; rows: number[] } | null>(null)

export async function step(direction: 'undo' | 'redo'): Promise<void> {
  const rows = await attempt(() => store.step(direction))
  if (!rows) return
  saving.set({ ...saving.get(), last: 'saved' })
  stepped.set({ direction, rows })
}
