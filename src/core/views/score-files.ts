import { scoreKeys } from '../analysis/scores.ts'
import { fileInput } from '../input.ts'
import { readKeys } from '../formats/key.ts'
import { normalLemma } from '../lexicon/lexicon.ts'
import { posOfLabel } from '../lexicon/sense-labels.ts'
import { wordnet } from '../lexicon/wordnet.ts'
import type { Selection } from './outcomes.ts'

/** An item's lemma and part of speech are those of its gold keys. */
export async function scoreFiles(
  goldFile: string,
  answersFile: string,
  { pos, lemma }: Pick<Selection, 'pos' | 'lemma'>
) {
  const [gold, answers] = [await readKeys(fileInput(goldFile)), await readKeys(fileInput(answersFile))]
  const fits = (key: string) =>
    (!pos || posOfLabel(wordnet, key) === pos) && (!lemma || key.startsWith(`${normalLemma(lemma)}%`))
  for (const [id, keys] of [...answers].filter(([known]) => !gold.has(known)).concat([...gold])) {
    if (keys.some(fits)) continue
    gold.delete(id)
    answers.delete(id)
  }
  if (gold.size === 0) throw new Error(`${goldFile} holds no keys${pos || lemma ? ' of that kind' : ''}.`)
  return scoreKeys(gold, answers)
}
