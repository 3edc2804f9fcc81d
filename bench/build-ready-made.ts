// Rebuilds resources/ready-made.*. It reads SemCor and the gloss corpus, and never the benchmark.
import fs from 'node:fs'
import { maxIndex } from 'd3'
import { terminalJob } from '../src/cli/output.ts'
import { sentenceKey } from '../src/core/fingerprint.ts'
import { wordnet } from '../src/core/lexicon/wordnet.ts'
import { bytesOf } from '../src/core/nn/tensor.ts'
import { exampleUses } from '../src/core/systems/blend/evidence.ts'
import { blend, BlendOptions } from '../src/core/systems/blend/index.ts'
import { type Card, learnedKey } from '../src/core/systems/blend/ready-made.ts'
import { candidateSynsets } from '../src/core/systems/space.ts'
import { Workshop } from '../src/core/systems/workshop.ts'
import { fitTemperature } from '../src/core/training/calibrate.ts'
import { resource } from '../src/core/resources.ts'
import { data, exported, fresh, SEMCOR, show, troponym } from './harness.ts'

async function usesIn(source: string) {
  const project = await fresh('source')
  await troponym('import', project, source)
  return (await exported(project))
    .filter(({ tag }) => tag.length > 0)
    .map(({ text, spans, lemma, pos, tag, document }) => ({ text, spans, lemma, pos, senses: tag, name: document }))
}
const keysOf = (uses: { text: string }[]) => new Set(uses.map(({ text }) => sentenceKey(text)))

await using workshop = new Workshop(wordnet, terminalJob(), 'cpu')
const entries = wordnet.lemmas('verb').map((lemma) => ({ lemma, pos: 'verb' as const }))
const synsets = candidateSynsets(workshop, entries)
const [starter, allExamples] = [
  keysOf(await usesIn('starter')),
  keysOf(synsets.flatMap((id) => wordnet.synset(id)!.examples.map((text) => ({ text }))))
]
workshop.isItem = (text) => starter.has(sentenceKey(text))
// The gloss corpus repeats WordNet's examples, which the system reads by itself.
const glosses = (await usesIn(data('wngt/verb.xml.gz'))).filter(({ text }) => !allExamples.has(sentenceKey(text)))
const semcor = await usesIn(SEMCOR)
const uses = [...semcor, ...glosses].filter(({ text }) => !workshop.isItem(text))

const options = await blend.pin!(BlendOptions.parse({ heads: 3 }), workshop)
await blend.prepare!([...uses, ...exampleUses(workshop, synsets)], options, workshop)
const fit = (some: typeof uses, stage: string) =>
  blend.fit({ uses: some, validation: [], entries, seed: 1, stage }, options, workshop)

const heldOut = new Set([...new Set(semcor.map(({ name }) => name))].filter((_, index) => index % 3 === 0))
const { held = [], kept = [] } = Object.groupBy(uses, ({ name }) => (heldOut.has(name) ? 'held' : 'kept'))
const scores = await (
  await blend.load(await fit(kept, 'Training without a third of SemCor'), options, workshop)
).score(held)
const marks = held.map((use, index) => ({
  scores: scores[index]!,
  isRight: use.senses.includes(wordnet.candidates(use)[maxIndex(scores[index]!)]!.id)
}))

const examples = exampleUses(workshop, synsets)
const card: Card = {
  revision: options.revision!,
  width: options.width,
  temperature: Number(fitTemperature(marks)!.toFixed(3))
}
const learned = Uint32Array.from(
  new Set([...uses, ...examples].map((use) => learnedKey(sentenceKey(use.text), use)))
).toSorted()
fs.writeFileSync(resource('ready-made.safetensors'), await fit(uses, 'Training on everything'))
fs.writeFileSync(resource('ready-made.learned'), bytesOf(learned))
fs.writeFileSync(resource('ready-made.json'), `${JSON.stringify(card, null, 2)}\n`)
show('ready-made', {
  semcor: semcor.length,
  glosses: glosses.length,
  examples: examples.length,
  heldOutRight: (100 * marks.filter(({ isRight }) => isRight).length) / marks.length,
  ...card
})
