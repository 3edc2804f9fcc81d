import type { ReactNode } from 'react'
import { SPLITS } from '../../core/project/types.ts'
import { roundName } from '../../core/wording.ts'
import { useStore } from '../app/calls.ts'
import { useSelection, useSummary } from '../app/project.ts'
import { setScope } from '../app/route.ts'
import { asOptions, Check, Choice, TextBox } from './Field.tsx'

/** Chooses the items and the round that a screen's numbers are about. */
export function ScopeBar({ has, children }: { has: ('round' | 'lemmas')[]; children?: ReactNode }) {
  const { splits, parts, round: active } = useSummary()
  const { split, pos, round, snapshot, polysemous, without, against } = useSelection()
  const [{ data: rounds = [] }, { data: snapshots = [] }] = [useStore('rounds'), useStore('snapshots')]
  const splitOptions = SPLITS.filter((name) => splits[name].items > 0).map(
    (name) => [name, name === 'train' ? 'train items (held-out folds)' : `${name} items`] as const
  )
  return (
    <div className="bar">
      <Choice
        label="Split"
        value={split ?? 'all'}
        options={[...splitOptions, ['all', 'all items']]}
        onChange={(value) => setScope({ split: value })}
      />
      {has.includes('round') && rounds.length > 1 && (
        <Choice
          label="Round"
          value={round?.toString()}
          none={snapshot ? "the snapshot's round" : active ? `active: ${roundName(active)}` : 'no round'}
          options={rounds.map((one) => [String(one.id), roundName(one)])}
          onChange={(value) => setScope({ round: value ? Number(value) : undefined })}
        />
      )}
      {snapshots.length > 0 && (
        <Choice
          label="Tags"
          value={snapshot}
          none="today's tags"
          options={asOptions(snapshots.map(({ name }) => name))}
          onChange={(value) => setScope({ snapshot: value })}
        />
      )}
      {has.includes('lemmas') && (
        <>
          {parts.length > 1 && (
            <Choice
              label="Part of speech"
              value={pos}
              none="all words"
              options={parts.map((part) => [part, `${part}s`])}
              onChange={(value) => setScope({ pos: value })}
            />
          )}
          <Check label="polysemous only" checked={polysemous} onChange={(value) => setScope({ polysemous: value })} />
          <TextBox
            label="Leave out, such as: be, have"
            size={22}
            value={without?.join(', ')}
            onChange={(value) => setScope({ without: value?.split(/\s*,\s*/) })}
          />
        </>
      )}
      {split !== 'train' && split !== 'dev' && splits.test.items > 0 && (
        <Check
          label="count test corrections that were not blind"
          checked={against === 'all'}
          onChange={(value) => setScope({ against: value ? 'all' : undefined })}
        />
      )}
      {children}
    </div>
  )
}
