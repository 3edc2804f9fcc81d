// The Princeton WordNet Gloss Corpus in its merged form: WordNet's definitions and examples, with their words tagged.
import { posOfLabel } from '../lexicon/sense-labels.ts'
import { joinedSpans } from '../text.ts'
import { detokenize } from './detokenize.ts'
import type { Format, Reading, SourceItem, SourceSentence } from './format.ts'
import { childrenNamed, type Element, elementsOf } from './xml.ts'

const isWord = ({ name }: Element) => name === 'wf' || name === 'cf'
const wordsIn = (element: Element): Element[] => (isWord(element) ? [element] : element.children.flatMap(wordsIn))

function readPart(part: Element, place: string, { lexicon }: Reading): Pick<SourceSentence, 'text' | 'items'> {
  const tokens = wordsIn(part).filter((token) => token.text.trim())
  if (tokens.at(-1)?.text.trim() === ';') tokens.pop()
  const { text, words } = detokenize(tokens.map((token) => token.text.trim()))
  const items = tokens.flatMap((token, at) =>
    // A phrase is a <glob> in its first word, and all its words name it in `coll`.
    [token, ...childrenNamed(token, 'glob')].flatMap((holder): SourceItem[] => {
      const keys = childrenNamed(holder, 'id').flatMap(({ attributes: { sk } }) =>
        sk && !sk.startsWith('purposefully_ignored') ? [sk] : []
      )
      const pos = keys[0] && posOfLabel(lexicon, keys[0])
      if (!pos) return []
      const isMember = (other: Element) => other.attributes.coll?.split(',').includes(holder.attributes.coll!)
      const members = holder === token ? [words[at]!] : words.filter((_, index) => isMember(tokens[index]!))
      const lemma = keys[0]!.split('%')[0]!
      const gold = keys.filter((key) => key.startsWith(`${lemma}%`))
      return [
        { id: holder.attributes.id, place, spans: joinedSpans(members.map(({ span }) => span)), lemma, pos, gold }
      ]
    })
  )
  return { text, items }
}

export const glossCorpus: Format = {
  description: 'Princeton gloss corpus',
  extensions: [],
  async *read(input, reading) {
    for await (const synset of elementsOf(input, ['synset'])) {
      const tagged = childrenNamed(synset, 'gloss').filter((gloss) => gloss.attributes.desc === 'wsd')
      for (const part of tagged.flatMap((gloss) => [...childrenNamed(gloss, 'def'), ...childrenNamed(gloss, 'ex')])) {
        const sentence = readPart(part, `${input.name}, line ${part.line}`, reading)
        if (sentence.items.length > 0)
          yield { ...sentence, document: part.attributes.id, dataset: 'gloss-corpus', isWhole: true }
      }
    }
  }
}
