import { useQueries } from '@tanstack/react-query'
import { useVirtualizer } from '@tanstack/react-virtual'
import { type ReactNode, useEffect, useRef } from 'react'

const PAGE = 40

interface Props<Loaded> {
  label: string
  rows: Int32Array
  height: number
  /** This one is kept in view. */
  cursor: number
  queryFor(rows: number[]): { queryKey: unknown[]; queryFn(): Promise<Loaded[]>; meta?: { isSteady: boolean } }
  children(loaded: Loaded, index: number): ReactNode
}

/** A list of any length, which fetches the pages that are on screen. */
export function VirtualList<Loaded extends { row: number }>({
  label,
  rows,
  height,
  cursor,
  queryFor,
  children
}: Props<Loaded>) {
  const box = useRef<HTMLDivElement>(null)
  const seen = useRef(new Map<number, Loaded>())
  // The virtualiser measures all that it is given, so it is given pages and not rows.
  const pages = useVirtualizer({
    count: Math.ceil(rows.length / PAGE),
    estimateSize: () => PAGE * height,
    getScrollElement: () => box.current,
    overscan: 1
  }).getVirtualItems()
  const rowsOf = (page: number) => [...rows.subarray(page * PAGE, (page + 1) * PAGE)]
  const results = useQueries({ queries: pages.map(({ index }) => queryFor(rowsOf(index))) })
  // When a row leaves the list the pages shift, and what was shown stays until they have come again.
  const known = new Map([
    ...seen.current,
    ...results.flatMap(({ data = [] }) => data.map((loaded) => [loaded.row, loaded] as const))
  ])
  useEffect(() => void (seen.current = new Map([...known].slice(-20 * PAGE))))

  useEffect(() => {
    const { scrollTop, clientHeight } = box.current!
    const top = Math.max(0, cursor) * height
    box.current!.scrollTop = Math.min(Math.max(scrollTop, top + 2 * height - clientHeight), Math.max(0, top - height))
  }, [cursor, height])

  return (
    <div ref={box} className="scroll" role="group" aria-label={label} tabIndex={0}>
      <div style={{ height: rows.length * height }}>
        {pages.flatMap(({ index: page }) =>
          rowsOf(page).map((row, offset) => {
            const [loaded, index] = [known.get(row), page * PAGE + offset]
            return (
              loaded && (
                <div key={row} style={{ position: 'absolute', insetInline: 0, top: index * height, height }}>
                  {children(loaded, index)}
                </div>
              )
            )
          })
        )}
      </div>
    </div>
  )
}
