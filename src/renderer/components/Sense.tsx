import type { SenseLabel } from '../../core/views/sense-info.ts'
import { senseName } from '../../core/wording.ts'

const COLOURS = 11

/** A sense keeps its colour in every view. Colours repeat, so the number always goes with it. */
export const colourOf = (number: number): string => `var(--sense-${number > 0 ? ((number - 1) % COLOURS) + 1 : 0})`

export const senseText = (sense: SenseLabel): string => `${senseName(sense)}: ${sense.definition}`

export function Chip({ sense }: { sense: Pick<SenseLabel, 'number'> & Partial<SenseLabel> }) {
  return (
    <span className="chip" style={{ background: colourOf(sense.number) }} title={sense.definition}>
      {sense.number || '?'}
    </span>
  )
}

export function Sense({ sense }: { sense: SenseLabel }) {
  return (
    <>
      <Chip sense={sense} /> <bdi>{sense.definition}</bdi>
    </>
  )
}

export function Meter({ share, colour }: { share: number; colour?: string }) {
  return (
    <span className="meter" aria-hidden="true">
      <span style={{ width: `${100 * share}%`, background: colour }} />
    </span>
  )
}

export const percent = (probability: number): string => `${Math.round(100 * probability)}%`

export const quoted = (examples: string[]): string => examples.map((example) => `“${example}”`).join('  ')
