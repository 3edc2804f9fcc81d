import { type ComponentType, useDeferredValue, useRef, useState } from 'react'
import type { Entry } from '../../core/lexicon/lexicon.ts'
import { counted, spaced } from '../../core/text.ts'
import type { Selection } from '../../core/views/outcomes.ts'
import type { LemmaView } from '../../core/views/senses.ts'
import { attempt, store, useStore } from '../app/calls.ts'
import { useKeys } from '../app/keys.ts'
import { useSelection } from '../app/project.ts'
import { go, route, showSentences, usePlace } from '../app/route.ts'
import { Empty, Waiting } from '../components/Empty.tsx'
import { ScopeBar } from '../components/ScopeBar.tsx'
import { Tabs } from '../components/Tabs.tsx'
import { ConfusionsTab } from './ConfusionsTab.tsx'
import { FieldsTab } from './FieldsTab.tsx'
import { GraphTab } from './GraphTab.tsx'
import { MapTab } from './MapTab.tsx'
import { PairsTab } from './PairsTab.tsx'
import { SenseList } from './SenseList.tsx'
import { SideBySide } from './SideBySide.tsx'
import './senses.css'

declare module '../app/route.ts' {
  interface Places {
    senses: { entry?: Entry; tab?: string; pair?: [string, string]; synset?: string }
  }
}

export interface TabProps {
  view: LemmaView
  selection: Selection & Entry
}

const TABS: Record<string, ComponentType<TabProps>> = {
  Senses: SenseList,
  Confusions: ConfusionsTab,
  Graph: GraphTab,
  'Side by side': SideBySide,
  Map: MapTab,
  Pairs: PairsTab,
  Fields: FieldsTab
}

function Lemma({ entry, tab }: { entry: Entry; tab: string }) {
  const { round, snapshot, against, split } = useSelection()
  const place = usePlace('senses')
  const selection = { round, snapshot, against, split, ...entry }
  const query = useStore('lemmaView', selection)
  const Tab = TABS[tab]!
  return (
    <div className="content">
      <ScopeBar has={['round']}>
        <button className="push" onClick={() => showSentences(selection)}>
          Concordance
        </button>
        <button onClick={() => go('review', { queue: 'suspects', selection: { lemma: entry.lemma } })}>
          Review suspects
        </button>
      </ScopeBar>
      <div className="lemma-head">
        <h2>
          <bdi>{spaced(entry.lemma)}</bdi>
        </h2>
        <span className="muted">
          {entry.pos}
          {query.data && ` · ${counted(query.data.senses.length, 'sense')} · ${counted(query.data.items, 'item')}`}
        </span>
        <span className="push" />
        <Tabs
          label="Views of the lemma"
          names={Object.keys(TABS)}
          current={tab}
          onOpen={(name) => go('senses', { ...place, entry, tab: name })}
        />
      </div>
      {query.data ? <Tab view={query.data} selection={selection} /> : <Waiting query={query} />}
    </div>
  )
}

export function Senses() {
  const [typed, setTyped] = useState('')
  const box = useRef<HTMLInputElement>(null)
  const { data: hits = [] } = useStore('search', useDeferredValue(typed))
  const { data: commonest = [], isPending } = useStore('search', '')
  const { entry = commonest[0], tab = 'Senses' } = usePlace('senses')
  const open = ({ lemma, pos }: Entry) => go('senses', { entry: { lemma, pos }, tab: route.get().places.senses?.tab })
  // The list may not have caught up with the typing yet.
  const openFirst = () => attempt(async () => (await store.search(typed)).slice(0, 1).forEach(open))
  useKeys((key) => key === '/' && (() => box.current!.select()))
  return (
    <div className="split">
      <aside className="side" aria-label="Search">
        <header>
          <input
            ref={box}
            type="search"
            aria-label="Search"
            placeholder="Lemma, form, sense key or gloss"
            dir="auto"
            value={typed}
            onChange={({ target }) => setTyped(target.value)}
            onKeyDown={({ key }) => key === 'Enter' && openFirst()}
          />
        </header>
        <div className="scroll">
          {hits.map((hit, index) => (
            <button
              key={index}
              className="entry hit"
              aria-current={!hit.sense && hit.lemma === entry?.lemma && hit.pos === entry.pos}
              onClick={() => open(hit)}
            >
              <bdi className="clipped">
                {spaced(hit.lemma)} {hit.sense?.number}
              </bdi>
              {hit.pos !== 'verb' && <span className="muted">{hit.pos}</span>}
              {hit.items > 0 && <span className="muted number push">{hit.items.toLocaleString('en')}</span>}
              {hit.sense && <span className="muted clipped found">{hit.sense.definition}</span>}
            </button>
          ))}
          {typed && hits.length === 0 && <p className="empty">The lexicon has nothing like that.</p>}
        </div>
      </aside>
      {entry ? (
        <Lemma key={`${entry.lemma} ${entry.pos}`} entry={{ lemma: entry.lemma, pos: entry.pos }} tab={tab} />
      ) : (
        !isPending && (
          <Empty title="Look a word up">Search by lemma, inflected form, sense key or words of a gloss.</Empty>
        )
      )}
    </div>
  )
}
