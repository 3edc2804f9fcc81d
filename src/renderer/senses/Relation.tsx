import { spaced } from '../../core/text.ts'
import type { SenseDetails } from '../../core/views/senses.ts'
import { KINSHIP_NAMES } from '../../core/wording.ts'
import type { Result } from '../app/calls.ts'

export const synsetName = ({ lemmas, definition }: { lemmas: string[]; definition: string }): string =>
  lemmas.slice(0, 3).map(spaced).join(', ') || definition

export function Frames({ sense }: { sense: SenseDetails }) {
  return (
    sense.frames.length > 0 && (
      <p className="muted">{sense.frames.map((frame) => frame.replace('----', '…')).join(' · ')}</p>
    )
  )
}

export function Relation({ relation, path, shared }: Omit<Result<'store', 'relationBetween'>, 'entry'>) {
  const top = path.findIndex(({ id }) => id === shared)
  return (
    <p>
      Relation: <b>{KINSHIP_NAMES[relation]}</b>.{' '}
      {path.length === 0 ? (
        <span className="muted">They share no hypernym.</span>
      ) : (
        <>
          Shared hypernym: <b title={path[top]!.definition}>{synsetName(path[top]!)}</b>.{' '}
        </>
      )}
      {path.length > 2 && (
        <span className="muted">
          {path
            .map(
              (synset, index) => `${index === 0 ? '' : index <= top ? ' ↗ ' : ' ↘ '}${spaced(synset.lemmas[0] ?? '…')}`
            )
            .join('')}
        </span>
      )}
    </p>
  )
}
