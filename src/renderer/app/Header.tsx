import { useState } from 'react'
import { counted } from '../../core/text.ts'
import { Tabs } from '../components/Tabs.tsx'
import { retrain } from '../rounds/retrain.tsx'
import { TrainDialog } from '../rounds/TrainDialog.tsx'
import { runningJobs } from './calls.ts'
import { useKeys } from './keys.ts'
import { notices } from './notices.ts'
import { useSummary } from './project.ts'
import { go, route, type ScreenName } from './route.ts'
import { saving, step } from './saving.ts'
import { SCREENS } from './screens.ts'
import { shownDialog } from './shown-dialog.ts'

const NAMES = Object.keys(SCREENS) as ScreenName[]

function SaveState() {
  const { pending, last } = saving.use()
  const [kind, text] =
    pending > 0 ? ['muted', 'saving…'] : last === 'failed' ? ['bad', 'not saved'] : ['good', last && 'saved ✓']
  return (
    <span className={`save-state ${kind}`} role="status">
      {text}
    </span>
  )
}

export function Header() {
  const { round, newJudgements, newItems, items, task } = useSummary()
  const { screen } = route.use()
  const [isChoosing, setIsChoosing] = useState(false)
  const canTrain = !runningJobs.use().some(({ name }) => name === 'train') && items > 0 && !task

  useKeys((name, event) => {
    const target = NAMES[Number(/^Ctrl\+(\d)$/.exec(name)?.[1]) - 1]
    if (target) return () => go(target)
    if (event.key === '?') return () => shownDialog.set({ kind: 'keys' })
    return {
      'Ctrl+z': () => step('undo'),
      'Ctrl+Shift+z': () => step('redo'),
      'Ctrl+y': () => step('redo'),
      'Ctrl+Enter': () => canTrain && retrain(),
      'Alt+ArrowLeft': () => history.back(),
      'Alt+ArrowRight': () => history.forward(),
      Escape: () => notices.set([])
    }[name]
  }, 'frame')

  return (
    <header className="top">
      <button className="quiet" aria-label="Back" onClick={() => history.back()}>
        ←
      </button>
      <button className="quiet" aria-label="Forward" onClick={() => history.forward()}>
        →
      </button>
      <Tabs
        label="Screens"
        names={NAMES}
        current={screen}
        titleOf={(name) => SCREENS[name][0]}
        onOpen={(name) => go(name)}
      />
      <SaveState />
      <span className="muted">
        {task
          ? `task for ${task.annotator}`
          : `${round ? `round ${round.id}` : 'no round yet'} · ${counted(newJudgements, 'new judgement')}`}
        {round && newItems > 0 && ` · ${counted(newItems, 'new item')}`}
      </span>
      {!task && (
        <span className="joined">
          <button className="primary" disabled={!canTrain} onClick={() => retrain()}>
            {round ? 'Retrain' : 'Train'}
          </button>
          <button
            className="primary"
            disabled={!canTrain}
            aria-label="Train with options"
            onClick={() => setIsChoosing(true)}
          >
            ▾
          </button>
        </span>
      )}
      <button className="quiet" onClick={() => shownDialog.set({ kind: 'settings' })}>
        Settings
      </button>
      <button className="quiet" aria-label="Keys" onClick={() => shownDialog.set({ kind: 'keys' })}>
        ?
      </button>
      {isChoosing && <TrainDialog onClose={() => setIsChoosing(false)} />}
    </header>
  )
}
