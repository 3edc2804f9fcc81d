// What the benchmarks share. Each takes the data folder that docs/figures.md describes, and a folder to work in.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { text } from 'node:stream/consumers'
import { parseArgs } from 'node:util'
import type { ItemRecord } from '../src/core/project/types.ts'
import { REPORT_MEMORY } from './memory.ts'

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { work: { type: 'string', default: path.join(os.tmpdir(), 'troponym-bench') } }
})
const [dataFolder, ...chosen] = positionals
if (!dataFolder) throw new Error('Usage: npm run node -- bench/NAME.ts DATA [STEP…] [--work FOLDER]')

export const data = (...parts: string[]): string => path.resolve(dataFolder, ...parts)
export const [SEMCOR, ALL, ALL_GOLD] = [
  data('nltk_data/corpora/semcor.zip'),
  data('raganato/ALL.data.xml'),
  data('raganato/ALL.gold.key.txt')
]
export const CLI = path.join(import.meta.dirname, '../src/cli/index.ts')

export function work(name: string): string {
  fs.mkdirSync(values.work, { recursive: true })
  return path.resolve(values.work, name)
}

/** Runs the command line as a user would. */
export async function timed(
  ...args: (string | number)[]
): Promise<{ output: string; seconds: number; megabytes: number }> {
  const start = performance.now()
  const child = spawn(process.execPath, ['--import', REPORT_MEMORY, CLI, ...args.map(String)], {
    stdio: ['ignore', 'pipe', 'inherit', 'pipe']
  })
  const [output, kilobytes, [status]] = await Promise.all([
    text(child.stdout!),
    text(child.stdio[3] as NodeJS.ReadableStream),
    once(child, 'exit')
  ])
  if (status !== 0) throw new Error(`troponym ${args.join(' ')} failed.`)
  return { output, seconds: (performance.now() - start) / 1000, megabytes: Math.round(Number(kilobytes) / 1024) }
}

export const troponym = async (...args: (string | number)[]) => JSON.parse((await timed(...args, '--json')).output)

export const parseLines = <T = ItemRecord>(lines: string): T[] =>
  lines
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line))

export const exported = async (project: string, ...args: string[]): Promise<ItemRecord[]> =>
  parseLines((await timed('export', project, ...args)).output)

export function written(name: string, lines: (string | object)[]): string {
  fs.writeFileSync(
    work(name),
    lines.map((line) => `${typeof line === 'string' ? line : JSON.stringify(line)}\n`).join('')
  )
  return work(name)
}

/** A new project, or a copy of `source`. */
export async function fresh(name: string, source?: string): Promise<string> {
  const file = work(`${name}.troponym`)
  for (const suffix of ['', '-wal', '-shm', '-weights', '-backups'])
    fs.rmSync(file + suffix, { force: true, recursive: true })
  if (source) fs.copyFileSync(source, file)
  else await troponym('new', file)
  return file
}

/** SemCor to train on and ALL to test on, without a round. */
export async function benchmarkProject(name: string, pos = 'verb'): Promise<string> {
  const imported = work(`imported-${pos}.troponym`)
  if (!fs.existsSync(imported)) {
    const project = await fresh(`importing-${pos}`)
    await troponym('import', project, SEMCOR, '--pos', pos)
    await troponym('import', project, ALL, '--split', 'test', '--pos', pos)
    fs.renameSync(project, imported)
  }
  return fresh(name, imported)
}

/** A project that `bench/accuracy.ts` has trained. */
export function trained(step: 'verbs' | 'all-words'): string {
  if (!fs.existsSync(work(`${step}.troponym`))) throw new Error(`Run the step "${step}" of bench/accuracy.ts first.`)
  return work(`${step}.troponym`)
}

export async function addPublishedAnswers(project: string): Promise<void> {
  for (const file of fs.readdirSync(data('predictions')))
    await troponym('import', project, data('predictions', file), '--answers', file.split('.')[0]!)
}

export function show(name: string, figures: object): void {
  console.log(
    name,
    JSON.stringify(figures, (_, value) => (typeof value === 'number' ? Number(value.toPrecision(4)) : value))
  )
}

/** Those named on the command line, else all. */
export async function runSteps(steps: Record<string, () => Promise<void>>): Promise<void> {
  const stray = chosen.find((name) => !(name in steps))
  if (stray) throw new Error(`The steps are ${Object.keys(steps).join(', ')}.`)
  for (const name of chosen.length > 0 ? chosen : Object.keys(steps)) await steps[name]!()
}
