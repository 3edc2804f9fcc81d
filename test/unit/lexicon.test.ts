import { describe, expect, test } from 'vitest'
import { findLemma } from '../../src/core/lexicon/examples.ts'
import { lemmasOf } from '../../src/core/lexicon/lexicon.ts'
import { descendants, hypernyms, hyponyms, kinship, pathBetween } from '../../src/core/lexicon/relations.ts'
import { normalKey, resolveLabel } from '../../src/core/lexicon/sense-labels.ts'
import { wordnet } from '../../src/core/lexicon/wordnet.ts'
import { hierarchyOf } from '../../src/core/views/senses.ts'

const PARTS = ['verb', 'noun', 'adjective', 'adverb']
const resolve = (lemma, label, pos = 'verb') => resolveLabel(wordnet, { lemma, pos }, label)
const verbSynsets = wordnet.definitions('verb').map(([id]) => id)

describe('sense labels', () => {
  test('a satellite written with 3 is read with 5, and a head adjective stays', () => {
    expect(resolve('cozy', 'cozy%3:00:00:comfortable:00', 'adjective').id).toBe('cozy%5:00:00:comfortable:00')
    expect(resolve('able', 'able%3:00:00::', 'adjective').id).toBe('able%3:00:00::')
  })

  test('the digits in a key are not the sense number', () => {
    expect(wordnet.sense('remain%2:42:05::').number).toBe(3)
    expect(wordnet.candidates({ lemma: 'remain', pos: 'verb' })).toHaveLength(4)
  })

  test('all 206,941 keys round-trip, and each synset holds its lemma', () => {
    const senses = PARTS.flatMap((pos) => wordnet.lemmas(pos).flatMap((lemma) => wordnet.candidates({ lemma, pos })))
    expect(senses).toHaveLength(206_941)
    expect(
      senses.filter(
        (sense) =>
          normalKey(sense.id) !== sense.id ||
          wordnet.sense(sense.id) !== sense ||
          !wordnet.synset(sense.synset).lemmas.includes(sense.lemma)
      )
    ).toEqual([])
    expect(PARTS.flatMap((pos) => wordnet.definitions(pos))).toHaveLength(117_659)
  })

  test('a short key is completed, and one that the lexicon lacks is kept', () => {
    expect(resolve('ask', 'ask%2:32:00').id).toBe('ask%2:32:00::')
    expect(resolve('ask', 'ask%2:32:99')).toBe('ask%2:32:99::')
  })

  test('names, offsets and numbers resolve through the lemma, or are refused with the cause', () => {
    expect(resolve('ask', 'ask.v.01').id).toBe('ask%2:32:00::')
    expect(resolve('inquire', 'ask.v.01').lemma).toBe('inquire')
    for (const label of ['00317569-v', 'wn:00317569v']) expect(resolve('broaden', label).synset).toBe('00317569-v')
    for (const label of ['3', '3.0', 'remain#3', 'remain 3'])
      expect(resolve('remain', label).id).toBe('remain%2:42:05::')
    expect(() => resolve('ask', '00317569-v')).toThrow('lacks the verb "ask"')
    expect(() => resolve('ask', '00317570-v')).toThrow('has no synset')
    expect(() => resolve('remain', '5')).toThrow('no sense 5')
  })

  test("Open English WordNet's ids become keys", () => {
    expect(normalKey('oewn-catch_one-ap-s_breath__2.32.00..')).toBe("catch_one's_breath%2:32:00::")
    expect(normalKey('oewn-catch_one-apos-s_breath__2.32.00..')).toBe("catch_one's_breath%2:32:00::")
    expect(normalKey('oewn-x--ray__2.39.00..')).toBe('x-ray%2:39:00::')
  })
})

describe('relations', () => {
  test('expanding all troponyms ends, although the pointers hold a cycle', () => {
    const restrain = wordnet.sense('restrain%2:41:01::')
    const below = [...descendants(wordnet, restrain.synset).keys()]
    expect(below.some((id) => hyponyms(wordnet, id).includes(restrain.synset))).toBe(true)
    const count = (branches) =>
      branches.reduce((sum, branch) => sum + Number(branch.sense !== null) + count(branch.children), 0)
    const candidates = wordnet.candidates(restrain)
    expect(count(hierarchyOf(wordnet, candidates))).toBe(candidates.length)
  })

  test('the verbs have 559 roots, 31 synsets with several hypernyms, and one with 401 children', () => {
    const parents = verbSynsets.map((id) => hypernyms(wordnet, id).length)
    expect(parents.filter((count) => count === 0)).toHaveLength(559)
    expect(parents.filter((count) => count > 1)).toHaveLength(31)
    expect(Math.max(...verbSynsets.map((id) => hyponyms(wordnet, id).length))).toBe(401)
  })

  test('a pair is named by the first relation that holds', () => {
    const make = (number) => wordnet.candidates({ lemma: 'make', pos: 'verb' })[number - 1]
    const pairs = [
      [2, 18],
      [5, 3],
      [3, 5],
      [1, 16],
      [3, 6],
      [1, 3]
    ]
    expect(pairs.map(([a, b]) => kinship(wordnet, make(a), make(b)))).toEqual([
      'sibling',
      'hypernym',
      'troponym',
      'verb-group',
      'lexicographer-file',
      'unrelated'
    ])
    expect(pathBetween(wordnet, make(8).synset, make(3).synset).path).toEqual(
      [8, 5, 3].map((number) => make(number).synset)
    )
  })

  test('frames belong to a sense, and lexical relations name their words', () => {
    expect(wordnet.sense('breathe%2:29:00::').frames).toEqual(['Somebody ----s', 'Somebody ----s something'])
    expect(wordnet.synset(wordnet.sense('rise%2:38:00::').synset).relations).toContainEqual(
      expect.objectContaining({ type: 'antonym', lemmas: ['rise', 'fall'] })
    )
  })
})

describe('forms', () => {
  test.each([
    ['saw', 'see'],
    ['found', 'find'],
    ['fell', 'fall'],
    ['lay', 'lie']
  ])('both readings of "%s" are within reach', (form, other) => {
    expect(lemmasOf(wordnet, form, 'verb')).toEqual([other, form])
  })

  test('a phrase is found inflected and split', () => {
    expect(findLemma(wordnet, 'They called the match off.', { lemma: 'call_off', pos: 'verb' })).toEqual([
      [
        [5, 11],
        [22, 25]
      ]
    ])
    expect(lemmasOf(wordnet, 'constructor', 'verb')).toEqual([])
  })
})
