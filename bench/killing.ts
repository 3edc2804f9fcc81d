// Kills the whole app at a random moment of some work, and checks what is left.
import assert from 'node:assert/strict'
import { once } from 'node:events'
import fs from 'node:fs'
import path from 'node:path'
import { setTimeout } from 'node:timers/promises'
import type { Page } from '@playwright/test'
import Database from 'better-sqlite3'
import { range } from 'd3'
import { sourceNamed } from '../src/core/formats/sources.ts'
import { Job } from '../src/core/job.ts'
import { backupFolder, backupsOf } from '../src/core/project/backups.ts'
import { importSources } from '../src/core/project/import.ts'
import { predictionsOf } from '../src/core/project/predictions.ts'
import { Project } from '../src/core/project/project.ts'
import { activeRound } from '../src/core/project/rounds.ts'
import { formatOf } from '../src/core/project/schema.ts'
import { rowOf } from '../src/core/project/texts.ts'
import { MINILM } from '../src/core/systems/encoder-options.ts'
import { train } from '../src/core/training/train.ts'
import type { Bridge, Service } from '../src/main/contract.ts'
import { launch } from './app.ts'

export const ACTIVITIES = ['judging', 'importing', 'training', 'migrating'] as const
export type Activity = (typeof ACTIVITIES)[number]

const IMPORTED = 20_000
const OLD = path.join(import.meta.dirname, '../test/fixtures/format-1.troponym')

/** Makes what each trial starts from. */
export async function prepare(folder: string): Promise<void> {
  fs.writeFileSync(path.join(folder, 'settings.json'), JSON.stringify({ annotator: 'me', device: 'cpu' }))
  using project = Project.create(path.join(folder, 'trained.troponym'))
  await importSources(project, [sourceNamed('starter')], { pos: ['verb'], lemma: 'run' }, new Job())
  await train(project, { options: { encoder: MINILM, width: 64 }, device: 'cpu' }, new Job())
  const record = (at: number) => JSON.stringify({ text: `We told ${at} tales.`, spans: [[3, 7]], lemma: 'tell' })
  fs.writeFileSync(path.join(folder, 'many.jsonl'), range(IMPORTED).map(record).join('\n'))
  // The sentences make its backup take long enough to be hit.
  fs.copyFileSync(OLD, path.join(folder, 'old.troponym'))
  new Database(path.join(folder, 'old.troponym'))
    .exec(
      `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 20000)
       INSERT INTO sentences (document, text, key) SELECT 1, 'Sentence ' || i, i FROM n`
    )
    .close()
}

async function call(page: Page, service: Service, method: string, ...args: unknown[]): Promise<void> {
  const reply = await page.evaluate(
    (all) => (window as unknown as { troponym: Bridge }).troponym.call(all.service, all.method, all.args),
    { service, method, args }
  )
  if ('error' in reply) throw new Error(reply.error)
}

/** Judges by keyboard, and notes each sense once the window has shown it as saved. */
async function judgeWhile(goesOn: () => boolean, page: Page, saved: Map<string, number>): Promise<void> {
  for (let last: string | null = null, count = 0; goesOn(); count++) {
    const shown = page.locator(last ? `[data-item]:not([data-item="${last}"])` : '[data-item]')
    // Run has 41 senses, so these digits are whole numbers at once.
    const [id, number]: [string, number] = [(await shown.getAttribute('data-item'))!, 5 + (count % 5)]
    saved.delete(id)
    await page.keyboard.press(String(number))
    await page.waitForFunction(() => document.querySelector('.save-state')!.textContent === 'saved ✓')
    saved.set(id, number)
    await page.keyboard.press('ArrowDown')
    last = id
  }
}

function checkFile(file: string): number {
  const database = new Database(file)
  assert.equal(database.pragma('integrity_check', { simple: true }), 'ok')
  assert.deepEqual(database.pragma('foreign_key_check'), [])
  const format = formatOf(database)
  database.close()
  return format
}

/** Gives whether the work had been finished. It is either all there or not at all. */
function check(file: string, source: string, activity: Activity, saved: Map<string, number>): boolean {
  const format = checkFile(file)
  for (const { name } of backupsOf(file)) checkFile(path.join(backupFolder(file), name))
  if (activity === 'migrating' && format > 1) assert.equal(backupsOf(file).at(-1)?.format, 1)
  using project = new Project(file)
  using before = Project.copyOf(source)
  const [items, earlier, round] = [project.items(), before.items().all, activeRound(project)!]
  for (const [id, number] of saved) {
    const item = items.at(rowOf(project, id))
    assert.deepEqual(item.tag, [items.lexicon.candidates(item)[number - 1]!.id], `${id} was shown as saved`)
  }
  for (const item of earlier) {
    assert.deepEqual(items.at(item.row).log.slice(0, item.log.length), item.log)
    assert.equal(predictionsOf(project, round).answer(item).length, 1)
  }
  assert.ok([0, IMPORTED].includes(items.all.length - earlier.length))
  return {
    judging: false,
    importing: items.all.length > earlier.length,
    training: round.id > 1,
    migrating: format > 1
  }[activity]
}

/** With no `delay` in milliseconds, the kill comes when the work is done, which tells how long it takes. */
export async function trial(folder: string, activity: Activity, delay?: number) {
  const own = fs.mkdtempSync(path.join(folder, 'trial-'))
  const [source, file] = [
    path.join(folder, activity === 'migrating' ? 'old.troponym' : 'trained.troponym'),
    path.join(own, 'a.troponym')
  ]
  fs.copyFileSync(source, file)
  const { app, page, open } = await launch(folder, activity === 'migrating' ? undefined : file)
  if (activity === 'migrating') await page.getByText('Start from an example').waitFor()
  else {
    await open('Review')
    await page.getByRole('combobox', { name: 'Queue' }).selectOption('all')
    await page.locator('.sentence').click()
  }
  const [saved, exit] = [new Map<string, number>(), once(app.process(), 'exit')]
  let isAlive = true
  const judging = activity === 'migrating' || judgeWhile(() => isAlive && saved.size < 40, page, saved)
  if (activity !== 'migrating') await page.getByText('saved ✓').waitFor()
  const start = performance.now()
  const work = {
    judging: () => setTimeout(1500),
    importing: () => call(page, 'jobs', 'import', [path.join(folder, 'many.jsonl')], { pos: ['verb'] }),
    training: () => call(page, 'jobs', 'train', { full: true }),
    migrating: () => call(page, 'shell', 'openProject', file)
  }[activity]()
  const failure = Promise.all([work, judging]).then(() => new Promise(() => {}))
  try {
    await Promise.race([delay === undefined ? work : setTimeout(delay), failure])
  } finally {
    isAlive = false
    // Playwright starts the app as the leader of a process group, so this ends every worker at the same instant.
    process.kill(-app.process().pid!, 'SIGKILL')
  }
  const milliseconds = performance.now() - start
  await exit
  await Promise.allSettled([work, judging])
  const wasFinished = check(file, source, activity, saved)
  fs.rmSync(own, { recursive: true })
  return { milliseconds, saved: saved.size, wasFinished }
}
