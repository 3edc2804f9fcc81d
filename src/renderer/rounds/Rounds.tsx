import { go, usePlace } from '../app/route.ts'
import { ScopeBar } from '../components/ScopeBar.tsx'
import { Experiments } from './Experiments.tsx'
import { History } from './History.tsx'
import { Leaderboard } from './Leaderboard.tsx'

const TABS = { History, Leaderboard, Experiments }
export type RoundsTab = keyof typeof TABS

export function Rounds() {
  const place = usePlace('rounds')
  const { tab = 'History' } = place
  const Tab = TABS[tab]
  return (
    <>
      <div className="lemma-head">
        <nav className="tabs" aria-label="Views of the rounds">
          {(Object.keys(TABS) as RoundsTab[]).map((name) => (
            <button
              key={name}
              aria-current={name === tab ? 'page' : undefined}
              onClick={() => go('rounds', { ...place, tab: name })}
            >
              {name}
            </button>
          ))}
        </nav>
      </div>
      {tab !== 'Experiments' && <ScopeBar has={['lemmas']} />}
      <Tab />
    </>
  )
}
