import { go, usePlace } from '../app/route.ts'
import { ScopeBar } from '../components/ScopeBar.tsx'
import { Tabs } from '../components/Tabs.tsx'
import { Experiments } from './Experiments.tsx'
import { History } from './History.tsx'
import { Leaderboard } from './Leaderboard.tsx'

declare module '../app/route.ts' {
  interface Places {
    rounds: { tab?: RoundsTab; experiment?: string; pair?: [before: number, after: number] }
  }
}

const TABS = { History, Leaderboard, Experiments }
type RoundsTab = keyof typeof TABS

export function Rounds() {
  const place = usePlace('rounds')
  const { tab = 'History' } = place
  const Tab = TABS[tab]
  return (
    <>
      <div className="lemma-head">
        <Tabs
          label="Views of the rounds"
          names={Object.keys(TABS) as RoundsTab[]}
          current={tab}
          onOpen={(name) => go('rounds', { ...place, tab: name })}
        />
      </div>
      {tab !== 'Experiments' && <ScopeBar has={['lemmas']} />}
      <Tab />
    </>
  )
}
