import fs from 'node:fs'
import path from 'node:path'
import { expect } from '@playwright/test'
import { ACTIVITIES, prepare, trial } from '../../bench/killing.ts'
import { cli, fixture, item, run, scratch } from '../support.ts'
import { button, expectSaved, exported, judged, newProject, shownItem, test } from './support.ts'

const RUNS = ['We [ran] home.', 'She [runs] a shop.', 'The tap [ran].'].map((text, at) =>
  item(text, 'run', '1', { id: `r${at}` })
)

const chooseInMenu = ({ app }, ...labels) =>
  app.evaluate(({ Menu }, wanted) => {
    const find = ({ submenu }, label) => submenu.items.find((entry) => entry.label.includes(label))
    wanted.reduce(find, { submenu: Menu.getApplicationMenu() }).click()
  }, labels)

test('a kill while it judges, imports, trains or migrates loses nothing', async () => {
  const folder = path.dirname(scratch('kills'))
  await prepare(folder)
  let saved = 0
  for (const activity of ACTIVITIES)
    saved += (await trial(folder, activity, activity === 'migrating' ? 40 : 1200)).saved
  expect(saved).toBeGreaterThan(0)
})

test('a closed project is one file with a backup, which the window restores once the file is damaged', async ({
  start
}) => {
  const project = newProject(RUNS)
  const window = await start(project)
  const { page } = window
  await window.open('Review')
  const id = await shownItem(page)
  await page.keyboard.press('n')
  await page.keyboard.type('Ask about this.\n')
  await expect(page.getByText('to be saved with your judgement: Ask about this.')).toBeVisible()
  await page.keyboard.press('7')
  await expectSaved(page)
  // Also a copy that is made while the project is open soon has the work, without the journal.
  await expect.poll(() => judged(scratch('mailed.troponym', fs.readFileSync(project))).length).toBe(1)
  await chooseInMenu(window, 'File', 'Close project')
  await expect(page.getByText('Start from an example')).toBeVisible()
  expect(fs.readdirSync(path.dirname(project))).toEqual(['verbs.troponym', 'verbs.troponym-backups'])

  fs.truncateSync(project, 20_000)
  await chooseInMenu(window, 'File', 'Open recent', project)
  await expect(page.getByRole('dialog')).toContainText(/The project file is damaged.*1 change/)
  await button(page, 'Restore as a new project').click()
  const [, restored] = /project (\S+)\. /.exec(await page.getByText('The backup is now').textContent())
  expect(judged(restored)).toMatchObject([{ id, judgements: [{ note: 'Ask about this.' }] }])
  await expect(page.getByText('1 new judgement').first()).toBeVisible()
})

test('a worker that dies says so, and the next call starts another', async ({ start }) => {
  const project = newProject(RUNS)
  const { app, page, open } = await start(project)
  const pidOf = (kind) =>
    app.evaluate(
      (electron, name) => electron.app.getAppMetrics().find((one) => one.name === name)?.pid,
      `Troponym ${kind}`
    )
  await open('Review')
  await shownItem(page)
  await button(page, 'Train').click()
  await expect.poll(() => pidOf('jobs')).toBeTruthy()
  for (const kind of ['jobs', 'store']) process.kill(await pidOf(kind), 'SIGKILL')
  await expect(page.getByRole('alert')).toContainText('The process that did this work stopped')
  await page.locator('.sentence').click()
  await page.keyboard.press('7')
  await expectSaved(page)
  expect([judged(project).length, cli('rounds', project)]).toEqual([1, []])
})

test('the window comes back where it was, and Settings open with no project', async ({ start }) => {
  const bounds = { x: 60, y: 70, width: 1100, height: 650 }
  const first = await start()
  await first.page.getByText('will carry the name me').waitFor()
  await chooseInMenu(first, 'File', 'Settings')
  await first.page.getByLabel(/^Your name/).fill('second')
  await expect(first.page.getByRole('dialog')).toContainText(/The cache holds [\d.]+ [MG]B/)
  await button(first.page, 'Save').click()
  await expect(first.page.getByText('will carry the name second')).toBeVisible()
  await first.app.evaluate(({ BrowserWindow }, place) => BrowserWindow.getAllWindows()[0].setBounds(place), bounds)
  await first.app.close()
  const { app } = await start(undefined, {}, { keepsSize: true })
  expect(await app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].getBounds())).toEqual(bounds)
})

test('the page reaches no file, no other page and no permission', async ({ start }) => {
  const { app, page } = await start()
  await page.getByText('Start from an example').waitFor()
  const inMain = (url) =>
    app.evaluate(
      ({ BrowserWindow }, address) =>
        BrowserWindow.getAllWindows()[0]
          .webContents.session.fetch(address)
          .then(
            ({ status }) => status,
            () => 'refused'
          ),
      url
    )
  expect(await inMain('app://troponym/index.html')).toBe(200)
  expect(await inMain('app://troponym/..%2Fmain%2Findex.js')).toBe(404)
  expect(await inMain(`file://${fixture('uses.csv')}`)).toBe('refused')
  expect(await page.evaluate(async () => [window.open('index.html'), await Notification.requestPermission()])).toEqual([
    null,
    'denied'
  ])
  await page.evaluate(() => void (location.href = 'app://troponym/other.html'))
  await page.waitForTimeout(300)
  expect(await page.evaluate(() => location.href)).toBe('app://troponym/index.html')
})

test('markup in a sentence, gloss, note, name or column stays text on every screen and in every export', async ({
  start
}) => {
  const markup = '<img src=x onerror=alert(1)></text><script>alert(1)</script>\\input{x}'
  const records = RUNS.map((record) => ({
    ...record,
    text: record.text + markup,
    document: markup + record.id,
    meta: { [markup]: markup }
  }))
  const project = newProject(records)
  const { sense } = cli('add-sense', project, 'run', markup, '--example', markup)
  cli('guideline', project, sense, markup)
  cli('judge', project, 'r0', sense, '--note', `=${markup}`, '--annotator', markup)
  cli('import', project, scratch('a.key', records.map(({ id }) => `${id} 2\n`).join('')), '--answers', markup)
  cli('rounds', project, '--activate', 1)
  const { page, open, settled } = await start(project)
  for (const screen of ['Overview', 'Review', 'Senses', 'Concordance', 'Rounds', 'Data', 'Team']) {
    await open(screen)
    await settled()
    if (/Review|Concordance|Rounds/.test(screen)) await expect(page.locator('main')).toContainText('<img src=x')
    await expect(page.locator('#root img, #root script')).toHaveCount(0)
  }
  const report = scratch('report.html')
  cli('report', project, '--out', report)
  for (const text of [fs.readFileSync(report, 'utf8'), run(['export', project, '--format', 'xml']).stdout]) {
    expect(text).toContain('onerror')
    expect(text).not.toMatch(/<img|<script/)
  }
  expect(run(['export', project, '--format', 'csv']).stdout).toContain(",'=<img")
  expect(exported(project)[0].text).toContain(markup)
})
