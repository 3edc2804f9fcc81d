// What a user names to import: a file, a folder or a data set.
import fs from 'node:fs'
import path from 'node:path'
import type { Job } from '../job.ts'
import type { Split } from '../project/types.ts'
import { CWN_FILE } from './chinese-wordnet.ts'
import { DATASETS } from './datasets.ts'
import type { Format, Reading, Sentences } from './format.ts'
import { formatByEnding, formatOf } from './index.ts'
import { fileInput, type Input } from '../input.ts'
import { key } from './key.ts'
import { SEMCOR_FILE } from './semcor.ts'

export interface Source {
  name: string
  split?: Split
  read(reading: Reading, job: Job): Sentences
}

const datasetName = (file: string) =>
  path.basename(path.resolve(file)).replace(/(\.data)?\.\w+(\.gz)?$/i, '') || path.basename(file)

export function inputSource(input: Input, format?: Format): Source {
  return {
    name: input.name,
    async *read(reading) {
      for await (const sentence of (format ?? (await formatOf(input))).read!(input, reading)) {
        yield { ...sentence, dataset: sentence.dataset ?? datasetName(input.name) }
      }
    }
  }
}

/** A file is named by its path from the folder's parent, so that two files of one name are two documents. */
function filesIn(folder: string, note: Reading['note']): Input[] {
  const all = fs
    .readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => !entry.isDirectory())
    .map((entry) => path.relative(folder, path.join(entry.parentPath, entry.name)).replaceAll(path.sep, '/'))
    .filter((name) => !/(^|\/)(\.|~\$|__MACOSX)/.test(name))
    .toSorted()
  const isCorpus = (name: string) =>
    ![undefined, key].includes(formatByEnding(name.replace(/\.gz$/i, ''))) &&
    !/(^|\/)(readme|licen[cs]e|notice)\b/i.test(name)
  // These corpora come with other files beside them.
  const known = all.filter((name) => SEMCOR_FILE.test(name) || CWN_FILE.test(name))
  const chosen = known.length > 0 ? known : all.filter(isCorpus)
  if (known.length === 0)
    note(
      'files in the folder that are not a corpus, passed over',
      all.filter((name) => !isCorpus(name) && formatByEnding(name) !== key).length
    )
  const top = path.basename(path.resolve(folder))
  return chosen.map((name) => ({ ...fileInput(path.join(folder, name)), name: `${top}/${name.replace(/\.gz$/i, '')}` }))
}

function pathSource(file: string, format?: Format): Source {
  if (!fs.statSync(file).isDirectory()) return inputSource(fileInput(file), format)
  return {
    name: path.basename(path.resolve(file)),
    async *read(reading) {
      for (const input of filesIn(file, reading.note)) yield* (format ?? (await formatOf(input))).read!(input, reading)
    }
  }
}

/** A file or folder that exists goes before a data set of its name. */
export function sourceNamed(name: string, format?: Format): Source {
  const dataset = DATASETS.get(name.toLowerCase())
  if (fs.existsSync(name)) return { ...pathSource(name, format), split: dataset?.split }
  if (!dataset)
    throw new Error(
      `There is no file or folder ${name}. The data sets known by name are ${[...DATASETS.keys()].join(', ')}.`
    )
  return {
    name: name.toLowerCase(),
    split: dataset.split,
    async *read(reading, job) {
      yield* 'read' in dataset ? dataset.read(reading) : pathSource(await dataset.locate(job)).read(reading, job)
    }
  }
}
