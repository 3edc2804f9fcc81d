// Usage: npm run node -- bench/kills.ts [COUNT], after npm run prepare. It needs no data, and stops at the first loss.
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { sum } from 'd3'
import { seeded } from '../src/core/random.ts'
import { ACTIVITIES, prepare, trial } from './killing.ts'

const [count, random] = [Number(process.argv[2] ?? 200), seeded('kills')]
const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'troponym-kills-'))
await prepare(folder)
for (const activity of ACTIVITIES) {
  const [{ milliseconds }, trials] = [await trial(folder, activity), [] as Awaited<ReturnType<typeof trial>>[]]
  // Some kills come just after the end, when the result is being committed or has only just been.
  while (trials.length < count / ACTIVITIES.length)
    trials.push(await trial(folder, activity, 1.2 * milliseconds * random()))
  console.log(activity, {
    kills: trials.length,
    beforeTheEnd: sum(trials, ({ wasFinished }) => Number(!wasFinished)),
    shownAsSavedAndFound: sum(trials, ({ saved }) => saved)
  })
}
fs.rmSync(folder, { recursive: true })
