import { type DragEvent, useState } from 'react'
import { PARTS_OF_SPEECH } from '../../core/lexicon/lexicon.ts'
import { namesLine } from '../../core/wording.ts'
import type { Given } from '../../main/services/sources.ts'
import { attempt, bridge, jobs, shell, useStore } from '../app/calls.ts'
import { notify } from '../app/notices.ts'
import { Panel } from '../components/Panel.tsx'
import { ImportDialog } from './ImportDialog.tsx'

const DATASETS = { semcor: 'SemCor', raganato: "Raganato's benchmark", 'wordnet-examples': "The lexicon's examples" }

async function addNames(): Promise<void> {
  const [file] = await shell.choose('file', 'A table of names with their dot objects')
  notify(namesLine(await jobs.addNames(file!)))
}

export function Import() {
  const [sources, setSources] = useState<Given[]>()
  const [text, setText] = useState('')
  const { data: usualPos } = useStore('usualPos')
  const drop = (event: DragEvent) => {
    if (event.dataTransfer.files.length === 0) return
    event.preventDefault()
    setSources(Array.from(event.dataTransfer.files, bridge.pathOf))
  }
  const choose = (kind: 'files' | 'folder') => attempt(async () => setSources(await shell.choose(kind, 'Import')))
  return (
    <Panel title="Import" isWide>
      <div className="import" onDragOver={(event) => event.preventDefault()} onDrop={drop}>
        <div className="drop stack">
          <p>
            <b>Drop files here</b>
          </p>
          <p className="muted">
            Plain text, CSV, TSV, Excel, CoNLL-U, JSON Lines, Raganato XML, SemCor or Chinese Wordnet. You see how they
            are read before anything is added.
          </p>
          <div className="row">
            <button onClick={() => choose('files')}>Choose files…</button>
            <button onClick={() => choose('folder')}>Choose a folder…</button>
            <button onClick={() => attempt(addNames)}>Add names to the lexicon…</button>
          </div>
          <div className="row">
            {Object.entries(DATASETS).map(([name, title]) => (
              <button key={name} className="link" onClick={() => setSources([name])}>
                {title}
              </button>
            ))}
          </div>
        </div>
        <div className="stack">
          <textarea
            aria-label="Pasted text"
            placeholder="Or paste text, or cells from a spreadsheet"
            rows={5}
            dir="auto"
            value={text}
            onChange={({ target }) => setText(target.value)}
          />
          <div>
            <button
              disabled={!text.trim()}
              onClick={() =>
                setSources([{ name: `pasted ${new Date().toLocaleString('sv').replaceAll(':', '-')}`, text }])
              }
            >
              Read the pasted text
            </button>
          </div>
        </div>
      </div>
      {sources && (
        <ImportDialog
          sources={sources}
          pos={usualPos === 'all' ? PARTS_OF_SPEECH : ['verb']}
          onClose={() => setSources(undefined)}
        />
      )}
    </Panel>
  )
}
