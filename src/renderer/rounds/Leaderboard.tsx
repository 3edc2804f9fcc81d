import { useStore } from '../app/calls.ts'
import { useSelection, useSummary } from '../app/project.ts'
import { go, setScope } from '../app/route.ts'
import { Waiting } from '../components/Empty.tsx'
import { FindingsView } from '../components/FindingsView.tsx'

export function Leaderboard() {
  const selection = useSelection()
  const { splits } = useSummary()
  const query = useStore('leaderboard', selection)
  if (!query.data) return <Waiting query={query} />
  return (
    <div className="scroll page" aria-busy={query.isFetching}>
      <FindingsView findings={query.data} />
      <p className="wide row">
        <button onClick={() => go('rounds', { tab: 'Experiments', experiment: 'leaderboard' })}>
          Train more systems…
        </button>
        {selection.split !== 'test' && splits.test.items > 0 && (
          <button onClick={() => setScope({ split: 'test' })}>Score them on the test items</button>
        )}
      </p>
    </div>
  )
}
