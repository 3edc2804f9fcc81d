// The ways in which people and tools write a sense.
import { spaced } from '../text.ts'
import { type Entry, type Lexicon, normalLemma, parsePos, type Pos, type Sense } from './lexicon.ts'

/** Open English WordNet writes a key as an XML id. It has used two sets of escapes. */
const ESCAPES: Record<string, string> = {
  ap: "'",
  apos: "'",
  ex: '!',
  excl: '!',
  cm: ',',
  comma: ',',
  cn: ':',
  colon: ':',
  pl: '+',
  plus: '+',
  sl: '/',
  sol: '/',
  lb: '(',
  lpar: '(',
  rb: ')',
  rpar: ')',
  sp: '_',
  '': '-'
}
const ESCAPE = new RegExp(`-(${Object.keys(ESCAPES).join('|')})-`, 'g')

function keyOfXmlId(label: string): string | undefined {
  const [, lemma, numbers, head, headId] = /^o?ewn-(.+)__(\d\.\d\d\.\d\d)\.(.*)\.(\d*)$/.exec(label) ?? []
  const unescape = (text: string) => text.replace(ESCAPE, (_, name) => ESCAPES[name]!)
  return lemma && `${unescape(lemma)}%${numbers!.replaceAll('.', ':')}:${unescape(head!)}:${headId}`
}

/** A sense key in its one right spelling, or undefined if the label is no sense key. It need not be in the lexicon. */
export function normalKey(label: string): string | undefined {
  const plain = normalLemma(label)
  const [, lemma, type, numbers, head = '', headId = ''] =
    /^([^%]+)%([1-5])(:\d\d:\d\d)(?::([^:]*)(?::(\d*))?)?$/.exec(keyOfXmlId(plain) ?? plain) ?? []
  // Only a satellite has a head word, but some tools write it with the 3 of an adjective.
  return lemma && `${lemma}%${type === '3' && head ? '5' : type}${numbers}:${head}:${headId}`
}

/** The part of speech that a label itself tells. */
export function posOfLabel(lexicon: Lexicon, label: string): Pos | undefined {
  const type = normalKey(label)?.split('%')[1]![0]
  const letter = type ? ' nvars'[Number(type)] : /(?:\.|\d{8}-?)([nvars])(?:\.\d+)?$/i.exec(label.trim())?.[1]
  return lexicon.sense(label)?.pos ?? parsePos(letter ?? '')
}

/** `ask.v.01`, `00317569-v` or `wn:00317569v` as a synset's id. Null if the label has such a form but names none. */
function synsetOfLabel(lexicon: Lexicon, label: string): string | null | undefined {
  const [, lemma, letter, number] = /^(.+)\.([nvars])\.(\d+)$/.exec(label) ?? []
  if (lemma) return lexicon.candidates({ lemma, pos: parsePos(letter!)! })[Number(number) - 1]?.synset ?? null
  const [, offset, type] = /^(?:wn:)?(\d{5,8})[-.]?([nvars])$/.exec(label) ?? []
  return offset && (lexicon.synset(`${offset.padStart(8, '0')}-${type === 's' ? 'a' : type}`)?.id ?? null)
}

/**
 * The candidate that a label names. An id or key that is not among them comes back as text, to be kept as unresolved.
 * A synset or number that does not fit the lemma is refused, because it would mean nothing later.
 */
export function resolveLabel(lexicon: Lexicon, entry: Entry, written: string): Sense | string {
  const candidates = lexicon.candidates(entry)
  const label = written.trim()
  const key = normalKey(label)
  const direct = candidates.find(
    ({ id, synset }) => [label, key, `${entry.lemma}#${label.toLowerCase()}`].includes(id) || synset === label
  )
  if (direct || key) return direct ?? key!

  const plain = normalLemma(label)
  const name = `the ${entry.pos} "${spaced(entry.lemma)}"`
  const synset = synsetOfLabel(lexicon, plain)
  if (synset === null) throw new Error(`${lexicon.name} ${lexicon.version} has no synset ${label}.`)
  if (synset) {
    const sense = candidates.find((candidate) => candidate.synset === synset)
    if (sense) return sense
    throw new Error(`${label} is the synset {${lexicon.synset(synset)!.lemmas.join(', ')}}, which lacks ${name}.`)
  }

  // A spreadsheet may write 3 as 3.0.
  const [, number] =
    /^[#_.]?(?:[nvar]#)?(\d{1,3})(?:[.,]0+)?$/.exec(
      plain.startsWith(entry.lemma) ? plain.slice(entry.lemma.length) : plain
    ) ?? []
  if (!number) return label
  const sense = candidates.find((candidate) => candidate.number === Number(number))
  if (!sense) throw new Error(`There is no sense ${Number(number)} of ${name}, which has ${candidates.length}.`)
  return sense
}

/** For a judgement, which must name candidates. */
export function requireSense(lexicon: Lexicon, entry: Entry, label: string): Sense {
  const sense = resolveLabel(lexicon, entry, label)
  if (typeof sense === 'string')
    throw new Error(`${label} is not a sense of the ${entry.pos} "${spaced(entry.lemma)}".`)
  return sense
}
