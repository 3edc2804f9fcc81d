import { go, usePlace } from '../app/route.ts'
import { Hierarchy } from './Hierarchy.tsx'
import type { TabProps } from './Senses.tsx'
import { Walk } from './Walk.tsx'

export function GraphTab({ view, selection }: TabProps) {
  const { synset } = usePlace('senses')
  const walkTo = (next?: string) =>
    go('senses', { entry: { lemma: selection.lemma, pos: selection.pos }, tab: 'Graph', synset: next })
  return (
    <div className="scroll page" key={synset}>
      {synset ? (
        <Walk synset={synset} selection={selection} walkTo={walkTo} />
      ) : (
        <Hierarchy view={view} selection={selection} walkTo={walkTo} />
      )}
    </div>
  )
}
