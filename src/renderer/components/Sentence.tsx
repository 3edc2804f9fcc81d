import { piecesOf, type Span } from '../../core/text.ts'
import type { Line } from '../../core/views/concordance.ts'
import { go } from '../app/route.ts'
import { Chip } from './Sense.tsx'

/** With `reach`, only about that many characters show on either side of the target. */
export function Sentence({
  text,
  spans,
  reach = Infinity,
  leftReach = reach
}: {
  text: string
  spans: Span[]
  reach?: number
  leftReach?: number
}) {
  const pieces = piecesOf(text, spans)
  const shortened = (piece: string, index: number) => {
    if (piece.length <= (index === 0 ? leftReach : reach)) return piece
    if (index === 0)
      return `…${piece
        .slice(-leftReach)
        .toWellFormed()
        .replace(/^\S{0,15}\s|^\uFFFD/, '')}`
    return index === pieces.length - 1
      ? `${piece
          .slice(0, reach)
          .toWellFormed()
          .replace(/\s\S{0,15}$|\uFFFD$/, '')}…`
      : piece
  }
  return (
    <bdi>
      {pieces.map((piece, index) =>
        piece.isTarget ? <mark key={index}>{piece.text}</mark> : shortened(piece.text, index)
      )}
    </bdi>
  )
}

export const reviewRows = (rows: number[], row?: number): void =>
  go('review', { queue: 'all', selection: { rows }, row })

/** Sentences with their tags. A click opens one in Review. */
export function Quotes({ lines, reach = 90 }: { lines: Line[]; reach?: number }) {
  return (
    <ul className="quotes plain">
      {lines.map((line) => (
        <li key={line.row}>
          {line.tag.map((sense) => (
            <Chip key={sense.id} sense={sense} />
          ))}
          <button
            className="link"
            onClick={() =>
              reviewRows(
                lines.map(({ row }) => row),
                line.row
              )
            }
          >
            <Sentence {...line} reach={reach} />
          </button>
        </li>
      ))}
    </ul>
  )
}
