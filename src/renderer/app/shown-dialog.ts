import type { AppEvent } from '../../main/contract.ts'
import { signal } from './signal.ts'

export const shownDialog = signal<{ kind: 'settings' | 'keys' } | Extract<AppEvent, { kind: 'backups' }> | null>(null)
