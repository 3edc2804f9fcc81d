import { entryKey } from '../lexicon/lexicon.ts'
import type { Input } from '../input.ts'
import { at } from '../formats/format.ts'
import { readKeys } from '../formats/key.ts'
import { resolveLabel } from '../lexicon/sense-labels.ts'
import type { Project } from './project.ts'
import { addRound, type Block } from './rounds.ts'
import { findRow } from './texts.ts'

/** Adds another system's key file as a round. Several senses for an item share its probability. */
export async function importAnswers(project: Project, input: Input, name: string, prefix = '') {
  const keys = await readKeys(input)
  const items = project.items()
  const answered = [...keys].flatMap(([id, labels]) => {
    const row = findRow(project, prefix + id)
    if (row === undefined) return []
    const item = items.at(row)
    const senses = at(`${input.name}, ${id}`, () => labels.map((label) => resolveLabel(items.lexicon, item, label)))
    return [{ item, answer: [...new Set(senses.map((sense) => (typeof sense === 'string' ? sense : sense.id)))] }]
  })
  if (answered.length === 0)
    throw new Error(`None of the ids in ${input.name} is in the project. Import its corpus first.`)

  const blocks = [...Map.groupBy(answered, ({ item }) => entryKey(item)).values()].map((own): Block => {
    const senses = [...new Set(own.flatMap(({ answer }) => answer))]
    const shares = own.flatMap(({ answer }) => senses.map((sense) => (answer.includes(sense) ? 1 / answer.length : 0)))
    const { lemma, pos } = own[0]!.item
    return {
      lemma,
      pos,
      fingerprint: null,
      senses,
      items: Int32Array.from(own, ({ item }) => item.row),
      probabilities: Float32Array.from(shares)
    }
  })
  const round = addRound(
    project,
    {
      training: null,
      kind: 'answers',
      system: name,
      options: { file: input.name },
      seed: null,
      moment: items.moment,
      time: new Date().toISOString(),
      seconds: 0,
      device: null,
      previous: null,
      counts: { learned: 0, judged: 0, leftOut: 0 },
      remark: null
    },
    blocks
  )
  return { round: round.id, answered: answered.length, unknown: keys.size - answered.length }
}
