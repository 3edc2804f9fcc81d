import type { ReactNode } from 'react'
import { signal } from './signal.ts'

export interface Notice {
  kind: 'error' | 'info'
  content: ReactNode
}

/** The newest of each kind, so that good news never pushes an error away. */
export const notices = signal<Notice[]>([])

export function notify(content: ReactNode, kind: Notice['kind'] = 'info'): void {
  notices.set([...notices.get().filter((notice) => notice.kind !== kind), { kind, content }])
}

export const dismiss = (notice: Notice): void => notices.set(notices.get().filter((other) => other !== notice))
