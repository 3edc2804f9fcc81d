// The codes of WordNet's database files, as its manual pages wndb(5), lexnames(5) and wninput(5) define them.

const files = (pos: string, names: string) => names.split(' ').map((name) => `${pos}.${name}`)

/** By number. */
export const LEXICOGRAPHER_FILES = [
  ...files('adj', 'all pert'),
  'adv.all',
  ...files('noun', 'Tops act animal artifact attribute body cognition communication event feeling food group location'),
  ...files(
    'noun',
    'motive object person phenomenon plant possession process quantity relation shape state substance time'
  ),
  ...files('verb', 'body change cognition communication competition consumption contact creation emotion motion'),
  ...files('verb', 'perception possession social stative weather'),
  'adj.ppl'
]

export const POINTERS: Record<string, string> = {
  '!': 'antonym',
  '@': 'hypernym',
  '@i': 'instance_hypernym',
  '~': 'hyponym',
  '~i': 'instance_hyponym',
  '#m': 'holo_member',
  '#s': 'holo_substance',
  '#p': 'holo_part',
  '%m': 'mero_member',
  '%s': 'mero_substance',
  '%p': 'mero_part',
  '=': 'attribute',
  '+': 'derivation',
  ';c': 'domain_topic',
  '-c': 'has_domain_topic',
  ';r': 'domain_region',
  '-r': 'has_domain_region',
  ';u': 'exemplifies',
  '-u': 'is_exemplified_by',
  '*': 'entails',
  '>': 'causes',
  '^': 'also',
  $: 'similar',
  '&': 'similar',
  '<': 'participle',
  '\\': 'pertainym'
}

/** By number, from 1. */
export const FRAMES = [
  'Something ----s',
  'Somebody ----s',
  'It is ----ing',
  'Something is ----ing PP',
  'Something ----s something Adjective/Noun',
  'Something ----s Adjective/Noun',
  'Somebody ----s Adjective',
  'Somebody ----s something',
  'Somebody ----s somebody',
  'Something ----s somebody',
  'Something ----s something',
  'Something ----s to somebody',
  'Somebody ----s on something',
  'Somebody ----s somebody something',
  'Somebody ----s something to somebody',
  'Somebody ----s something from somebody',
  'Somebody ----s somebody with something',
  'Somebody ----s somebody of something',
  'Somebody ----s something on somebody',
  'Somebody ----s somebody PP',
  'Somebody ----s something PP',
  'Somebody ----s PP',
  "Somebody's (body part) ----s",
  'Somebody ----s somebody to INFINITIVE',
  'Somebody ----s somebody INFINITIVE',
  'Somebody ----s that CLAUSE',
  'Somebody ----s to somebody',
  'Somebody ----s to INFINITIVE',
  'Somebody ----s whether INFINITIVE',
  'Somebody ----s somebody into V-ing something',
  'Somebody ----s something with something',
  'Somebody ----s INFINITIVE',
  'Somebody ----s VERB-ing',
  'It ----s that CLAUSE',
  'Something ----s INFINITIVE'
]
