// Finds sentences and their targets in raw English.
import { range } from 'd3'
import { taggedSentences, taggedTokens, type Token } from '../lexicon/english-tagger.ts'
import { lemmasOf, type Lexicon, normalLemma, parsePos, type Pos } from '../lexicon/lexicon.ts'
import { dotObjectOf } from '../lexicon/type-classes.ts'
import type { Target } from '../project/types.ts'
import { joinedSpans } from '../text.ts'

const words = (list: string) => new Set(list.split(' '))
/** These can also be prepositions, so they count only where no noun phrase follows. */
const DOUBTFUL_PARTICLES = words('on in over around through along about by across')
const PARTICLES = words('up down out off away back apart aside together forward ahead').union(DOUBTFUL_PARTICLES)
const NOUN_PHRASE = words('DET ADJ NOUN PROPN PRON NUM')
const BE = words("be am is are was were been being 's 're 'm ’s ’re ’m")
const [HAVE, DO] = [words('have has had having'), words('do does did doing done')]
const MODALS = words("can could may might must shall should will would ca wo 'll 'd 've ’ll ’d ’ve")
const SUBJECTS = words('i you he she it we they this that anyone anybody')
const LONGEST_OBJECT = 4
const LONGEST_PHRASE = 4

/** The tagger calls every have, do and be an auxiliary. The first two are main verbs unless another verb follows. */
function isMainVerb(tokens: Token[], at: number, lexicon: Lexicon): boolean {
  const { form, tag } = tokens[at]!
  if (MODALS.has(form) || (tag !== 'VERB' && tag !== 'AUX')) return false
  // The copula goes with the auxiliaries, as in Universal Dependencies.
  if (BE.has(form))
    return (
      tokens.slice(Math.max(0, at - 2), at).some((token) => token.form === 'there') || tokens[at + 1]?.form === 'there'
    )
  if (!HAVE.has(form) && !DO.has(form)) return true
  const following = tokens.slice(at + 1, at + 6)
  if (/^(not|n['’]?t)$/.test(following[0]?.form ?? '')) return false
  const next = following.find((token) => token.tag !== 'ADV' && !SUBJECTS.has(token.form))
  if (!next || (next.tag !== 'VERB' && next.tag !== 'AUX')) return true
  return HAVE.has(form)
    ? lemmasOf(lexicon, next.form, 'verb').includes(next.form) &&
        !/^(come|put|run|set|become|read|let|hit|cut)$/.test(next.form)
    : false
}

/** The particle of a phrasal verb, next to it or after a short object. */
function particleOf(tokens: Token[], at: number, isLemma: (particle: string) => boolean): number | undefined {
  for (let place = at + 1; place <= Math.min(at + 1 + LONGEST_OBJECT, tokens.length - 1); place++) {
    const { form, tag } = tokens[place]!
    if (PARTICLES.has(form)) {
      const next = tokens[place + 1]
      const opensPhrase = next !== undefined && (NOUN_PHRASE.has(next.tag) || next.form === 'of')
      const isPreposition = opensPhrase && (DOUBTFUL_PARTICLES.has(form) || place > at + 1)
      return !isPreposition && isLemma(form) ? place : undefined
    }
    if (!NOUN_PHRASE.has(tag)) return undefined
  }
  return undefined
}

/** The target that starts at a token, with the tokens that it takes. */
function targetAt(
  tokens: Token[],
  at: number,
  pos: Pos,
  lexicon: Lexicon
): { lemma: string; taken: number[] } | undefined {
  for (let length = Math.min(LONGEST_PHRASE, tokens.length - at); length > 1; length--) {
    const phrase = tokens.slice(at, at + length)
    // A fixed phrase such as "take place" ends in a noun. One that ends in a preposition is too often chance.
    const [lemma] =
      phrase.at(-1)!.tag === 'NOUN' ? lemmasOf(lexicon, phrase.map(({ form }) => form).join('_'), pos) : []
    if (lemma) return { lemma, taken: phrase.map((_, offset) => at + offset) }
  }
  const { form } = tokens[at]!
  const [lemma] = pos === 'verb' && BE.has(form) ? ['be'] : lemmasOf(lexicon, form, pos)
  if (pos !== 'verb') return lemma === undefined ? undefined : { lemma, taken: [at] }
  const phrasal = (particle: string) => lemmasOf(lexicon, `${form}_${particle}`, pos)[0]
  const particle = lemma === 'be' ? undefined : particleOf(tokens, at, (word) => phrasal(word) !== undefined)
  if (particle !== undefined) return { lemma: phrasal(tokens[particle]!.form)!, taken: [at, particle] }
  return lemma === undefined ? undefined : { lemma: normalLemma(lemma), taken: [at] }
}

/** A proper noun is a target only if the lexicon has it as a name with a dot object. */
function nameAt(tokens: Token[], at: number, lexicon: Lexicon): ReturnType<typeof targetAt> {
  return range(Math.min(LONGEST_PHRASE, tokens.length - at), 0, -1)
    .map((length) => ({
      lemma: tokens
        .slice(at, at + length)
        .map(({ form }) => form)
        .join('_'),
      taken: range(at, at + length)
    }))
    .find(({ lemma }) => dotObjectOf(lexicon, { lemma, pos: 'noun' }))
}

/** What follows a verb: the head of its object, and its particle or preposition. It reads tags only, so it is a rough guide. */
export function complementsOf(text: string, verbEnd: number): { object?: string; particle?: string } {
  const following = taggedTokens(text).filter(({ span }) => span[0] >= verbEnd)
  const end = following.findIndex(
    ({ tag, form }, at) =>
      !(NOUN_PHRASE.has(tag) || /^['’]s$/.test(form)) || (at > 0 && (tag === 'DET' || tag === 'PRON'))
  )
  const [phrase, next] = end < 0 ? [following, undefined] : [following.slice(0, end), following[end]]
  const isParticle = next && (PARTICLES.has(next.form) || ['ADP', 'SCONJ', 'PART'].includes(next.tag))
  return {
    object: phrase.findLast(({ tag }) => tag === 'NOUN' || tag === 'PROPN' || tag === 'PRON')?.form,
    particle: isParticle ? next.form : undefined
  }
}

/** `wanted` matters beyond filtering: a word that one target takes is not free for another. */
export function englishSentences(
  paragraph: string,
  lexicon: Lexicon,
  wanted: readonly Pos[]
): { text: string; targets: Target[] }[] {
  return taggedSentences(paragraph).map(({ text, tokens }) => {
    const used = new Set<number>()
    const targets = tokens.flatMap(({ tag }, at): Target[] => {
      const pos = isMainVerb(tokens, at, lexicon) ? 'verb' : tag === 'VERB' ? undefined : parsePos(tag)
      const found =
        pos &&
        wanted.includes(pos) &&
        !used.has(at) &&
        (tag === 'PROPN' ? nameAt(tokens, at, lexicon) : targetAt(tokens, at, pos, lexicon))
      if (!found) return []
      for (const place of found.taken) used.add(place)
      return [{ lemma: found.lemma, pos, spans: joinedSpans(found.taken.map((place) => tokens[place]!.span)) }]
    })
    return { text, targets }
  })
}
