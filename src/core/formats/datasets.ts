// The data sets that can be imported by name.
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { cachePath } from '../cache.ts'
import { download } from '../download.ts'
import type { Job } from '../job.ts'
import { examplesOf } from '../lexicon/examples.ts'
import type { Split } from '../project/types.ts'
import type { Reading, SourceSentence } from './format.ts'

/** Common verbs with many senses. The ready-made model has not learned their examples, so its errors on them are real. */
const STARTER_VERBS =
  'run tell call play hold keep turn draw carry leave break cut pass follow serve meet show open raise drop catch develop lose grow move work pull bear charge cover'.split(
    ' '
  )

const RAGANATO =
  'https://raw.githubusercontent.com/HSLCY/GlossBERT/64d282d5bae75064fc1a0b35fae8b250538411ec/Evaluation_Datasets/ALL'

const DOWNLOADS = {
  'semcor.zip': {
    url: 'https://raw.githubusercontent.com/nltk/nltk_data/gh-pages/packages/corpora/semcor.zip',
    checksum: '126fa2e829ab63edd5b3fd9de45ef1d60d6880e01e25abc55b5ac7918a824655'
  },
  'ALL.data.xml': {
    url: `${RAGANATO}/ALL.data.xml`,
    checksum: '27a9da01b6d4a1e4dc7c76d15148a38eaa56cc0df371cae4416d04e541b6fe36'
  },
  'ALL.gold.key.txt': {
    url: `${RAGANATO}/ALL.gold.key.txt`,
    checksum: '0bf2ffc38f572587c72b59ea928da676423b99b5a54bd1a83eb4848b517d3170'
  }
}

async function downloaded(name: keyof typeof DOWNLOADS, job: Job): Promise<string> {
  try {
    return await download({ name, ...DOWNLOADS[name] }, cachePath('corpora', name), job)
  } catch (cause) {
    throw new Error(`${(cause as Error).message} If you have a copy, import that file.`, { cause })
  }
}

function inNltkData(): string | undefined {
  const folders = [...(process.env.NLTK_DATA?.split(path.delimiter) ?? []), path.join(os.homedir(), 'nltk_data')]
  return folders
    .flatMap((folder) => ['semcor.zip', 'semcor'].map((name) => path.join(folder, 'corpora', name)))
    .find((file) => fs.existsSync(file))
}

function* examples({ lexicon, pos: wanted, note }: Reading, lemmas?: string[]): Generator<SourceSentence> {
  const ids =
    lemmas?.flatMap((lemma) => lexicon.candidates({ lemma, pos: 'verb' }).map(({ synset }) => synset)) ??
    wanted.flatMap((pos) => lexicon.definitions(pos).map(([id]) => id))
  for (const id of new Set(ids)) {
    const synset = lexicon.synset(id)!
    const found = examplesOf(lexicon, synset)
    if (!lemmas)
      note("examples in which none of their synset's lemmas was found", synset.examples.length - found.length)
    for (const { text, spans, sense } of found.filter((example) => lemmas?.includes(example.sense.lemma) ?? true)) {
      yield {
        text,
        items: [{ place: `${lexicon.name}, examples`, spans, lemma: sense.lemma, pos: sense.pos, gold: [sense.id] }]
      }
    }
  }
}

type Dataset = { split?: Split } & (
  { locate(job: Job): Promise<string> } | { read(reading: Reading): Iterable<SourceSentence> }
)

export const DATASETS = new Map<string, Dataset>(
  Object.entries({
    semcor: { locate: async (job: Job) => inNltkData() ?? downloaded('semcor.zip', job) },
    raganato: {
      split: 'test' as const,
      locate: (job: Job) => downloaded('ALL.gold.key.txt', job).then(() => downloaded('ALL.data.xml', job))
    },
    'wordnet-examples': { read: (reading: Reading) => examples(reading) },
    starter: { read: (reading: Reading) => examples(reading, STARTER_VERBS) }
  })
)
