// The words around a target are resolved in turn, least ambiguous first, and their glosses join the input.
import { maxIndex, range } from 'd3'
import type { Lexicon, Sense } from '../../lexicon/lexicon.ts'
import { contentWords } from '../../lexicon/words.ts'
import { addTo } from '../../nn/tensor.ts'
import { spaced } from '../../text.ts'
import type { System, Use } from '../system.ts'
import { crossEncoder, type CrossOptions, type Reading } from './matching.ts'
import { plainQuestion } from './glossbert.ts'

/** Each costs a pass of the model per sense, so only a few near words with few senses are resolved. */
const [HELPERS, MOST_SENSES] = [2, 6]

/** The nearest words that are less ambiguous than the target, in the order of their resolving. */
function helpersOf(lexicon: Lexicon, use: Use): Use[] {
  const count = (one: Pick<Use, 'lemma' | 'pos'>) => lexicon.candidates(one).length
  return contentWords(lexicon, use)
    .filter(
      ({ entry, span }) =>
        count(entry) <= Math.min(MOST_SENSES, count(use) - 1) &&
        !use.spans.some(([start, end]) => start < span[1] && span[0] < end)
    )
    .slice(0, HELPERS)
    .map(({ entry, span }): Use => ({ ...entry, text: use.text, spans: [span] }))
    .toSorted((a, b) => count(a) - count(b))
}

const noteOn = (lexicon: Lexicon, { lemma, synset }: Sense) => `${spaced(lemma)}: ${lexicon.synset(synset)!.definition}`

export const inTurn: Reading = {
  /** In training, a helper has its tag where it is an item, and else its first sense. */
  lessons(uses, { lexicon }) {
    const bySentence = Map.groupBy(uses, ({ text }) => text)
    const senseOf = (helper: Use) => {
      const tagged = bySentence
        .get(helper.text)!
        .find(({ lemma, spans }) => lemma === helper.lemma && spans[0]![0] === helper.spans[0]![0])
      return tagged ? lexicon.sense(tagged.senses[0]!)! : lexicon.candidates(helper)[0]!
    }
    return (use, senses) => ({
      ...plainQuestion(lexicon, use, senses),
      notes: helpersOf(lexicon, use).map((helper) => noteOn(lexicon, senseOf(helper)))
    })
  },

  async score(uses, judge, { lexicon }) {
    const chains = uses.map((use) => ({ use, helpers: helpersOf(lexicon, use), notes: [] as string[] }))
    for (const turn of range(HELPERS)) {
      const open = chains.filter(({ helpers }) => turn < helpers.length)
      const asked = open.filter(({ helpers }) => lexicon.candidates(helpers[turn]!).length > 1)
      const scores = await judge.ask(
        asked.map(({ helpers, notes }) => ({ ...plainQuestion(lexicon, helpers[turn]!), notes: [...notes] }))
      )
      const answers = new Map(asked.map((chain, at) => [chain, scores[at]!]))
      for (const chain of open) {
        const senses = lexicon.candidates(chain.helpers[turn]!)
        chain.notes.push(
          noteOn(
            lexicon,
            senses[answers.has(chain) ? maxIndex(addTo(answers.get(chain)!, senses.map(judge.prior))) : 0]!
          )
        )
      }
    }
    return judge.ask(chains.map(({ use, notes }) => ({ ...plainQuestion(lexicon, use), notes })))
  }
}

export const consec: System<CrossOptions> = {
  description: 'glossbert, where nearby words are resolved first and their glosses join the input',
  paper: { authors: 'Barba et al. 2021', all: 82, verbs: 70.5 },
  startsFrom: 'glossbert',
  ...crossEncoder('consec', inTurn, 800)
}
