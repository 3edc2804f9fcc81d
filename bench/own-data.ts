// Raw text, other wordnets, several annotators, and large inputs.
import fs from 'node:fs'
import { range } from 'd3'
import { fileInput } from '../src/core/input.ts'
import { analyse } from '../src/core/formats/plain-text.ts'
import { wordnet } from '../src/core/lexicon/wordnet.ts'
import { sliceOf } from '../src/core/text.ts'
import {
  ALL,
  data,
  exported,
  fresh,
  parseLines,
  runSteps,
  show,
  timed,
  trained,
  troponym,
  work,
  written
} from './harness.ts'

function f1Of(gold: Set<string>, found: Set<string>) {
  const right = gold.intersection(found).size
  return {
    gold: gold.size,
    precision: (100 * right) / found.size,
    recall: (100 * right) / gold.size,
    f1: (200 * right) / (gold.size + found.size)
  }
}

/** Each sentence's text, with its words and where they start in code points. */
function treebank() {
  return fs
    .readFileSync(data('ud-ewt/en_ewt-ud-dev.conllu'), 'utf8')
    .trim()
    .split('\n\n')
    .map((block) => {
      const text = /^# text = (.*)$/m.exec(block)![1]!
      let cursor = 0
      const words = block
        .split('\n')
        .filter((line) => /^\d+\t/.test(line))
        .map((line) => {
          const [number, form, lemma, tag, , , head, relation] = line.split('\t') as string[]
          const at = Math.max(cursor, text.indexOf(form!, cursor))
          cursor = at + form!.length
          return {
            number,
            form: form!,
            lemma: lemma!.toLowerCase(),
            tag,
            head,
            relation,
            start: Array.from(text.slice(0, at)).length
          }
        })
      return { text, words }
    })
}

await runSteps({
  async 'raw-text'() {
    const [verbs, particles] = [0, 1].map(() => ({ gold: new Set<string>(), found: new Set<string>() }))
    treebank().forEach(({ text, words }, index) => {
      for (const { number, lemma, start } of words.filter((word) => word.tag === 'VERB')) {
        verbs!.gold.add(`${index} ${start} ${lemma}`)
        const particle = words.find(({ head, relation }) => head === number && relation === 'compound:prt')
        if (particle) particles!.gold.add(`${index} ${start} ${particle.form.toLowerCase()}`)
      }
      let cursor = 0
      for (const sentence of analyse(text, wordnet, ['verb'])) {
        cursor = text.indexOf(sentence.text, cursor)
        for (const { lemma, spans } of sentence.targets) {
          const [start, [head, particle]] = [Array.from(text.slice(0, cursor)).length + spans[0]![0], lemma.split('_')]
          verbs!.found.add(`${index} ${start} ${head}`)
          if (
            particle &&
            wordnet.candidates({ lemma: particle, pos: 'adverb' }).length > 0 &&
            sliceOf(sentence.text, ...spans.at(-1)!)
              .toLowerCase()
              .endsWith(particle)
          )
            particles!.found.add(`${index} ${start} ${particle}`)
        }
        cursor += sentence.text.length
      }
    })
    show('verbs and their lemmas', f1Of(verbs!.gold, verbs!.found))
    show('particles', f1Of(particles!.gold, particles!.found))
  },

  async wordnets() {
    const create = async (file: string) => {
      fs.rmSync(work('wordnet.troponym'), { force: true })
      return (await troponym('new', work('wordnet.troponym'), '--lexicon', data('wn-lmf', file))).lexicon
    }
    for (const file of fs.readdirSync(data('wn-lmf')).filter((name) => name.includes('.xml')))
      show(file, await create(file))

    // KurdNet has no examples, so some of its own definitions serve as text.
    await create('kurdnet.xml.gz')
    const xml = Buffer.concat(await Array.fromAsync(fileInput(data('wn-lmf/kurdnet.xml.gz')).bytes())).toString()
    const project = work('wordnet.troponym')
    const text = written(
      'kurdish.txt',
      Array.from(xml.matchAll(/<Definition[^>]*>([^<]+)/g), (match) => `${match[1]}\n`).slice(0, 60)
    )
    const { added } = await troponym('import', project, text, '--pos', 'all')
    await troponym('train', project)
    const unsure: { id: string }[] = await troponym('queue', project, 'unsure', '--limit', 20)
    await troponym(
      'judge',
      project,
      '--file',
      written(
        'kurdish.key',
        unsure.map(({ id }) => `${id} 2`)
      )
    )
    const { learned } = await troponym('train', project)
    const tagged = parseLines((await timed('tag', text, '--project', project, '--pos', 'all')).output)
    show('KurdNet', {
      added,
      learned,
      predicted: (await exported(project)).filter(({ prediction }) => prediction).length,
      tagged: tagged.length
    })
  },

  async agreement() {
    type Review = { item_id: string; annotators: Record<string, { chosen_sense_keys: string[] }> }
    const reviews = parseLines<Review>(fs.readFileSync(data('lexen/reviews.jsonl'), 'utf8'))
    const project = await fresh('agreement')
    await troponym('import', project, ALL, '--pos', 'all')
    const records = new Map((await exported(project)).map((record) => [record.id, record]))
    // One item's verdicts name a sense of another part of speech.
    const verdictOf = ({ lemma }: { lemma: string }, senses: string[]) =>
      senses.length === 0
        ? { flag: 'no-sense' }
        : senses.every((id) => wordnet.sense(id)?.lemma === lemma)
          ? { senses }
          : { flag: 'wrong-lemma' }
    const judged = reviews.map(({ item_id: id, annotators }) => ({
      ...records.get(id)!,
      judgements: Object.entries(annotators).map(([annotator, { chosen_sense_keys: senses }]) => ({
        id: `${id} ${annotator}`,
        annotator,
        time: '2026-01-01T00:00:00Z',
        blind: true,
        ...verdictOf(records.get(id)!, senses)
      }))
    }))
    await troponym('import', project, written('reviews.jsonl', judged), '--pos', 'all')
    const concepts = parseLines<{ sense_key: string; concept_id: string }>(
      fs.readFileSync(data('lexen/coarse-senses.jsonl'), 'utf8')
    )
    await troponym(
      'groups',
      project,
      '--from',
      written(
        'concepts.tsv',
        concepts.filter(({ sense_key }) => wordnet.sense(sense_key)).map((one) => `${one.sense_key}\t${one.concept_id}`)
      )
    )
    const { items, fine, coarse } = await troponym('agreement', project)
    show('lexEN', { items, raw: fine.raw, fleiss: fine.fleiss, alpha: fine.alpha, coarseFleiss: coarse.fleiss })
  },

  async tagging() {
    const sentences = treebank()
      .filter((_, index) => index % 2 === 0)
      .map(({ text }) => `${text}\n`)
    // Each copy differs, so that nothing is encoded only once.
    const copies = (count: number) =>
      written(
        'text.txt',
        range(count).flatMap((copy) => sentences.map((text) => `${copy} ${text}`))
      )
    const one = await timed('tag', copies(1), '--out', work('tagged.jsonl'))
    const ten = await timed('tag', copies(10), '--out', work('tagged.jsonl'))
    show('tagging', { one, ten, ratio: ten.seconds / one.seconds })
  },

  async million() {
    const records = await exported(trained('verbs'), '--split', 'train')
    const file = work('million.jsonl')
    fs.writeFileSync(file, '')
    for (let start = 0; start < 1e6; start += records.length) {
      const copy = records.slice(0, 1e6 - start).map(({ id, document, text, spans, lemma, gold }) => ({
        id: `${start}.${id}`,
        document: `${start}.${document}`,
        text: `${text} ${start}`,
        spans,
        lemma,
        gold
      }))
      fs.appendFileSync(file, copy.map((record) => `${JSON.stringify(record)}\n`).join(''))
    }
    const project = await fresh('million')
    show('a million items', await timed('import', project, file))
    await troponym('train', project, '--system', 'mfs')
  }
})
