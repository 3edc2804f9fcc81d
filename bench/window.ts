// How quickly the window answers. It needs a display, and a build such as `npm start` leaves.
import fs from 'node:fs'
import { quantile, range } from 'd3'
import { launch } from './app.ts'
import { addPublishedAnswers, benchmarkProject, fresh, runSteps, show, troponym, work } from './harness.ts'

type Window = Awaited<ReturnType<typeof launch>>

const LEMMAS = ['make', 'break', 'be', 'tell', 'take', 'run']
const summary = (times: number[]) => ({ count: times.length, median: quantile(times, 0.5), p95: quantile(times, 0.95) })

/** From the key's event to the frame after the one that shows the next item. Every other key is a judgement. */
async function keys({ page, open }: Window, count: number): Promise<number[]> {
  await open('Review')
  await page.locator('.sentence').click()
  const times: number[] = []
  for (const index of range(count)) {
    await page.waitForTimeout(250)
    await page.evaluate(() => {
      const shown = () => document.querySelector('[data-item]')?.getAttribute('data-item')
      const before = shown()
      const timing = new Promise((resolve) =>
        addEventListener(
          'keydown',
          async ({ timeStamp }) => {
            while (!shown() || shown() === before) await new Promise((changed) => setTimeout(changed))
            requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - timeStamp)))
          },
          { once: true }
        )
      )
      Object.assign(window, { timing })
    })
    await page.keyboard.press(index % 2 ? 'ArrowDown' : 'Enter')
    times.push(await page.evaluate(() => (window as unknown as { timing: Promise<number> }).timing))
  }
  return times
}

/** From a click to the frame in which nothing is loading. A judgement comes before each turn, so no result is at hand. */
async function views(app: Window): Promise<Map<string, number[]>> {
  const { page } = app
  const times = new Map<string, number[]>()
  async function time(name: string) {
    const took = await page.evaluate(async (text) => {
      const start = performance.now()
      ;[...document.querySelectorAll<HTMLElement>('nav button')]
        .findLast((button) => button.textContent === text)!
        .click()
      do await new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)))
      while (document.querySelector('[aria-busy=true]'))
      return performance.now() - start
    }, name)
    times.set(name, [...(times.get(name) ?? []), took])
    await page.waitForTimeout(300)
  }
  for (const lemma of LEMMAS) {
    await keys(app, 1)
    for (const screen of ['Overview', 'Concordance', 'Rounds', 'Data', 'Team', 'Review', 'Senses']) await time(screen)
    await app.tab('Senses')
    await page.getByRole('searchbox', { name: 'Search' }).fill(lemma)
    await page.keyboard.press('Enter')
    await page.getByRole('heading', { name: lemma, exact: true }).waitFor()
    await app.settled()
    for (const tab of ['Confusions', 'Graph', 'Side by side', 'Fields']) await time(tab)
  }
  return times
}

async function measure(name: string, project: string, { views: hasViews }: { views: boolean }): Promise<void> {
  fs.mkdirSync(work('config'), { recursive: true })
  const start = performance.now()
  const app = await launch(work('config'), project, { TROPONYM_CACHE: work('window-cache') })
  await app.settled()
  show(name, { secondsToOpen: (performance.now() - start) / 1000 })
  // A reader looks at the overview for a moment.
  await app.page.waitForTimeout(5000)
  for (const state of hasViews ? ['idle', 'training'] : ['idle']) {
    if (state === 'training') {
      await app.page.getByRole('button', { name: 'Train with options' }).click()
      await app.page.getByLabel('System').selectOption('triplet')
      await app.page.getByRole('dialog').getByRole('button', { name: 'Train' }).click()
      await app.page.getByRole('dialog', { name: 'Train now?' }).getByRole('button', { name: 'Start' }).click()
      await app.page.getByText('Encoding sentences').waitFor({ timeout: 60_000 })
    }
    show(`${name}, ${state}, next item`, summary(await keys(app, 60)))
    if (!hasViews) continue
    const times = await views(app)
    show(`${name}, ${state}, views`, {
      ...summary([...times.values()].flat()),
      slowest: Object.fromEntries([...times].map(([view, own]) => [view, Math.max(...own)]))
    })
    if (state === 'training' && !(await app.page.getByRole('progressbar').isVisible()))
      throw new Error('The training ended before the measurement did.')
  }
  await app.app.close()
  fs.rmSync(work('window-cache/vectors'), { recursive: true, force: true })
}

await runSteps({
  async semcor() {
    const project = await benchmarkProject('window', 'all')
    await troponym('train', project, '--system', 'mfs')
    await addPublishedAnswers(project)
    await measure('SemCor, all words', project, { views: true })
  },
  million: async () => measure('a million items', await fresh('window', work('million.troponym')), { views: false })
})
