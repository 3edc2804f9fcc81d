import { spawnSync } from 'node:child_process'
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { inputSource } from '../src/core/formats/sources.ts'
import { textInput } from '../src/core/input.ts'
import { Job } from '../src/core/job.ts'
import { importSources } from '../src/core/project/import.ts'
import { Project } from '../src/core/project/project.ts'
import { contextOf, itemsOf } from '../src/core/views/outcomes.ts'
import { recordOf } from '../src/core/views/records.ts'

export const CLI = path.join(import.meta.dirname, '../src/cli/index.ts')
export const MINILM = 'sentence-transformers/all-MiniLM-L6-v2'
export const fixture = (name) => path.join(import.meta.dirname, 'fixtures', name)

const root = fs.mkdtempSync(path.join(os.tmpdir(), 'troponym-test-'))
process.on('exit', () => fs.rmSync(root, { recursive: true, force: true }))

/** A path in a folder of its own, with `contents` in it if they are given. */
export function scratch(name, contents) {
  const file = path.join(fs.mkdtempSync(path.join(root, 't')), name)
  if (contents !== undefined) fs.writeFileSync(file, contents)
  return file
}

export const jsonLines = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join('')
export const parseLines = (text) =>
  text
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line))

/** A record from a sentence with its target in brackets. */
export function item(marked, lemma, gold = [], others = {}) {
  const spans = []
  let text = ''
  marked.split(/[[\]]/).forEach((piece, index) => {
    if (index % 2 === 1) spans.push([[...text].length, [...text, ...piece].length])
    text += piece
  })
  return { text, spans, lemma, gold: [gold].flat(), ...others }
}

export const emptyProject = (lexicon) => Project.create(scratch('test.troponym'), lexicon)

export const addSource = (project, source, options = {}) =>
  importSources(project, [source], { pos: ['verb'], ...options }, new Job())
export const addText = (project, name, text, options) => addSource(project, inputSource(textInput(name, text)), options)
export const addRecords = (project, records, options) => addText(project, 'items.jsonl', jsonLines(records), options)

export async function projectWith(records) {
  const project = emptyProject()
  await addRecords(project, records)
  return project
}

export function recordsOf(project, selection = {}) {
  const { predictions } = contextOf(project, selection)
  return itemsOf(project, selection).map((one) => recordOf(project, one, predictions))
}

export function run(args, options = {}) {
  return spawnSync(process.execPath, [CLI, ...args.map(String)], { encoding: 'utf8', maxBuffer: 1e9, ...options })
}

/** The command line's JSON. */
export function cli(...args) {
  const { status, stdout, stderr } = run([...args, '--json'])
  if (status !== 0) throw new Error(stderr)
  return JSON.parse(stdout)
}
