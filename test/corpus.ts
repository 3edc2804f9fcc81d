// A small corpus, written for these tests. A sentence is a frame for one sense, with a subject filled in.
import { item } from './support.ts'

export const [RUN_MOVE, RUN_DIRECT, RUN_FLOW, RUN_CANDIDATE] = [
  'run%2:38:00::',
  'run%2:41:02::',
  'run%2:38:01::',
  'run%2:33:06::'
]
export const [TELL_SAY, TELL_INFORM, TELL_NARRATE, TELL_ORDER] = [
  'tell%2:32:04::',
  'tell%2:32:00::',
  'tell%2:32:01::',
  'tell%2:32:02::'
]
export const [MAKE_DO, MAKE_CAUSE, MAKE_PRODUCE] = ['make%2:41:00::', 'make%2:30:00::', 'make%2:36:01::']

const FRAMES = {
  [RUN_MOVE]: [
    'X [ran] down the hill to catch the bus.',
    'X [ran] across the field as fast as possible.',
    'X [runs] five miles along the beach each morning.',
    'X [ran] up the stairs, out of breath.'
  ],
  [RUN_DIRECT]: [
    'X [runs] a small bakery in the old town.',
    'X has [run] the company for ten years.',
    'X [ran] the hotel with a staff of six.',
    'X [runs] the department on a tight budget.'
  ],
  [TELL_SAY]: [
    'X [told] me that the train was late.',
    'X [told] the reporters that prices would rise.',
    'X [told] us that it was raining.'
  ],
  [TELL_NARRATE]: [
    'X [told] a long story about a fox.',
    'X [tells] the tale of the flood to the children.',
    'X [told] a funny anecdote from the war.'
  ],
  [TELL_ORDER]: [
    'X [told] the boy to sit down at once.',
    'X [told] the soldiers to open the gate.',
    'X [tells] the dog to stay outside.'
  ],
  [MAKE_DO]: [
    'X [made] an effort to be polite.',
    'X [made] a mistake in the last line.',
    'X [makes] a visit every spring.'
  ],
  [MAKE_CAUSE]: ['X [made] the whole family happy.', 'X [makes] the job easier.', 'X [made] the rules clear.'],
  [MAKE_PRODUCE]: ['X [makes] chairs in a small factory.', 'X [made] toys out of tin.', 'X [makes] engines for export.']
}
const SUBJECTS = [
  'She',
  'He',
  'The teacher',
  'My uncle',
  'The nurse',
  'A neighbour',
  'The mayor',
  'Her cousin',
  'The farmer',
  'Our guest',
  'The pilot',
  'His sister'
]

/** Twelve documents, each with every frame once. */
export const CORPUS = SUBJECTS.flatMap((subject, document) =>
  Object.entries(FRAMES)
    .flatMap(([sense, frames]) => frames.map((frame) => [sense, frame]))
    .map(([sense, frame], index) =>
      item(frame.replace('X', subject), sense.split('%')[0], sense, {
        id: `d${document}.${index}`,
        document: `d${document}`,
        meta: { half: document < 6 ? 'early' : 'late' }
      })
    )
)

/** The corpus with wrong gold on one frame of `tell` in three documents, and on five uses of `make`. */
export const FLAWED = CORPUS.map((record) => {
  const document = Number(record.document.slice(1))
  if (record.text.includes('long story') && document < 3) return { ...record, gold: [TELL_SAY] }
  const frame = ['chairs', 'toys', 'engines', 'chairs', 'toys'][document]
  return frame && record.text.includes(frame) ? { ...record, gold: [MAKE_DO] } : record
})

const OFFICES = [
  'mayor',
  'governor',
  'president',
  'the senate',
  'sheriff',
  'parliament',
  'city council',
  'judge',
  'treasurer',
  'congress'
]

/** Uses of `run` as "stand for office", which the corpus lacks. */
export const standingForOffice = (subject, ending) =>
  OFFICES.map((office) => item(`${subject} [ran] for ${office} ${ending}.`, 'run'))

/** Twenty uses to correct, and ten more that are like them. */
const SETTINGS = [
  ['She', 'last year'],
  ['Her rival', 'and lost'],
  ['A young doctor', 'this spring'],
  ['The banker', 'twice']
]
export const TO_CORRECT = SETTINGS.flatMap(([subject, ending], index) =>
  standingForOffice(subject, ending).filter((_, office) => (office + index) % 2 === 0)
)
export const SIMILAR = standingForOffice('A young lawyer', 'last spring')
