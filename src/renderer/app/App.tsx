import { useQuery } from '@tanstack/react-query'
import { useEffect, useRef } from 'react'
import { Empty } from '../components/Empty.tsx'
import { Welcome } from '../welcome/Welcome.tsx'
import { attempt, lookup, opening, queryOf, shell, store, useStore } from './calls.ts'
import { Dialogs } from './Dialogs.tsx'
import { Guard } from './Guard.tsx'
import { Header } from './Header.tsx'
import { JobBar } from './JobBar.tsx'
import { LongJob } from './LongJob.tsx'
import { dismiss, notices } from './notices.ts'
import { SummaryContext } from './project.ts'
import { route } from './route.ts'
import { SCREENS } from './screens.ts'

function Notices() {
  return notices.use().map((notice) => (
    <div key={notice.kind} className={`notice ${notice.kind}`} role={notice.kind === 'error' ? 'alert' : 'status'}>
      <div>{notice.content}</div>
      <button className="quiet" aria-label="Dismiss" onClick={() => dismiss(notice)}>
        ✕
      </button>
    </div>
  ))
}

function Workbench() {
  const { data: summary, error } = useStore('summary')
  const { screen } = route.use()
  const [title, Screen] = SCREENS[screen]
  const main = useRef<HTMLElement>(null)
  // Left on the tab that was clicked, the focus would keep Enter from the screen.
  useEffect(() => void (main.current?.contains(document.activeElement) || main.current?.focus()), [screen])
  const round = summary?.round?.id
  useEffect(() => void (round && Promise.allSettled([store.warmUp(), lookup.warmUp()])), [round])
  if (!summary) {
    return (
      <main>
        <Empty title={error ? 'The project could not be read' : 'Opening the project…'}>
          {error && <p>{error.message}</p>}
          {error && <button onClick={() => attempt(() => shell.openProject(null))}>Close it</button>}
        </Empty>
      </main>
    )
  }
  return (
    <SummaryContext value={summary}>
      <Header />
      <main ref={main} tabIndex={-1} aria-label={title}>
        <h1 className="unseen">{title}</h1>
        <Guard key={screen}>
          <Screen />
        </Guard>
      </main>
    </SummaryContext>
  )
}

function Frame() {
  const { data: state, error } = useQuery(queryOf('shell', 'state'))
  return (
    <>
      {error && <Empty title="The settings could not be read">{error.message}</Empty>}
      <Guard>
        {state && (state.file ? <Workbench /> : <Welcome recent={state.recent} annotator={state.annotator} />)}
      </Guard>
      <Dialogs />
      <LongJob />
      <footer>
        <Notices />
        <JobBar />
      </footer>
    </>
  )
}

export function App() {
  return <Frame key={opening.use()} />
}
