// One step of a walk through the lexicon's graph.
import { descending, sum } from 'd3'
import { hypernyms, hyponyms, siblings } from '../lexicon/relations.ts'
import type { Project } from '../project/project.ts'
import { confusionsOf } from './confusions.ts'
import { outcomesOf, type Selection } from './outcomes.ts'
import { synsetLabel } from './sense-info.ts'

const NAMES = new Map(
  Object.entries({
    entails: 'entails',
    causes: 'causes',
    antonym: 'antonyms',
    derivation: 'derived forms',
    also: 'see also'
  })
)

export function neighbourhood(project: Project, selection: Selection, id: string) {
  const { lexicon } = project
  const centre = lexicon.synset(id)
  if (!centre) throw new Error(`The lexicon has no synset ${id}.`)
  const items = project.items()
  const sensesOf = (synset: string) => {
    const { lemmas, pos } = lexicon.synset(synset)!
    return lemmas.flatMap((lemma) => lexicon.candidates({ lemma, pos }).filter((sense) => sense.synset === synset))
  }
  const confusions = centre.lemmas.flatMap((lemma) =>
    confusionsOf(lexicon, outcomesOf(project, { ...selection, lemma, pos: centre.pos }))
  )
  const centreSenses = sensesOf(id).map((sense) => sense.id)
  const isSelected = (split: string) => !selection.split || split === selection.split

  const node = (synset: string) => {
    const senses = sensesOf(synset)
    const ids = senses.map((sense) => sense.id)
    const joins = (from: string, to: string) => centreSenses.includes(from) && ids.includes(to)
    return {
      ...synsetLabel(lexicon, synset),
      pos: lexicon.synset(synset)!.pos,
      senses: senses.map(({ id: sense, lemma, number }) => ({ id: sense, lemma, number })),
      uses: sum(
        senses,
        (sense) =>
          items.of(sense).filter(({ tag, document }) => tag.includes(sense.id) && isSelected(document.split)).length
      ),
      confusions: sum(confusions, ({ tag, predicted, count }) =>
        joins(tag, predicted) || joins(predicted, tag) ? count : 0
      )
    }
  }
  const isVerb = centre.pos === 'verb'
  const others = Map.groupBy(
    centre.relations.filter(({ type }) => !/hyp(er|o)nym$/.test(type)),
    ({ type }) => (type === 'similar' && isVerb ? 'verb group' : (NAMES.get(type) ?? type.replaceAll('_', ' ')))
  )
  const groups: [name: string, side: 'above' | 'below', ids: string[]][] = [
    ['hypernyms', 'above', hypernyms(lexicon, id)],
    ['siblings', 'above', siblings(lexicon, id)],
    [isVerb ? 'troponyms' : 'hyponyms', 'below', hyponyms(lexicon, id)],
    ...[...others].map(([name, relations]): [string, 'below', string[]] => [
      name,
      'below',
      [...new Set(relations.map(({ synset }) => synset))]
    ])
  ]
  return {
    centre: { ...node(id), examples: centre.examples },
    groups: groups
      .filter(([, , ids]) => ids.length > 0)
      .map(([name, side, ids]) => ({
        name,
        side,
        nodes: ids.map(node).toSorted((a, b) => descending(a.confusions, b.confusions) || descending(a.uses, b.uses))
      }))
  }
}
export type Neighbourhood = ReturnType<typeof neighbourhood>
