import { once } from 'node:events'
import { expect } from '@playwright/test'
import Database from 'better-sqlite3'
import { CORPUS, FLAWED, RUN_MOVE, TELL_NARRATE, TELL_SAY } from '../corpus.ts'
import { cli, item, jsonLines, MINILM, scratch } from '../support.ts'
import { button, expectSaved, exported, judged, newProject, panel, shownItem, test, trainedProject } from './support.ts'

test('import, train, open a confusion, correct by keyboard, retrain, restart, undo', async ({ start }) => {
  const project = scratch('verbs.troponym')
  const first = await start()
  const { page } = first
  await first.answerDialogs(project)
  await button(page, /^New project on WordNet/).click()
  await expect(page.getByText('Drop files here')).toBeVisible()
  // Most tags of one frame are wrong, so the model has learned the mistake and corrections have something to mend.
  const isMistaken = ({ text, document }) => text.includes('long story') && Number(document.slice(1)) < 10
  const records = CORPUS.map((record) => (isMistaken(record) ? { ...record, gold: [TELL_SAY] } : record))
  await first.answerDialogs(scratch('items.jsonl', jsonLines(records)))
  await button(page, 'Choose files…').click()
  await expect(page.getByRole('group', { name: 'Preview' })).toContainText('ran down the hill')
  await button(page.getByRole('dialog'), 'Import').click()
  await expect(page.getByText('Added 312 items.')).toBeVisible()

  await button(page, 'Train with options').click()
  await page.getByLabel(/^encoder/).fill(MINILM)
  await button(page.getByRole('dialog'), 'Train').click()
  await expect(page.getByText('Round 1 is ready')).toBeVisible({ timeout: 180_000 })

  await first.open('Overview')
  await button(panel(page, 'Most frequent confusions').getByRole('row').filter({ hasText: 'narrate' }), '2')
    .last()
    .click()
  await expect(page.getByText('2 lines')).toBeVisible()
  await page.getByLabel('tag', { exact: true }).selectOption(TELL_SAY)
  await page.getByLabel('predicted', { exact: true }).selectOption('')
  await page.getByLabel('Text').fill('long story')
  await page.keyboard.press('Enter')
  await expect(page.getByText('10 lines')).toBeVisible()
  await button(page, 'Review these').click()
  for (let done = 0; done < 10; done++) {
    await expect(page.locator('[data-item]')).toHaveAttribute('data-item', new RegExp(`^d${done}\\.`))
    await expect(page.locator('.candidate[aria-pressed=true]')).toHaveCount(0)
    await page.keyboard.press('3')
    await page.keyboard.press('Enter')
  }
  await expectSaved(page)
  await expect(page.getByText('10 new judgements').first()).toBeVisible()

  await page.keyboard.press('Control+Enter')
  await expect(page.getByRole('status').filter({ hasText: 'Round 2 is ready' })).toContainText(
    /retraining.*did not touch, it fixed 2 and broke 0/,
    { timeout: 120_000 }
  )
  await button(page, 'fixed 2').click()
  await expect(page.getByText('2 lines')).toBeVisible()
  await first.app.close()

  const second = await start(project)
  await expect(second.page.getByText('round 2 · 0 new judgements')).toBeVisible()
  expect(judged(project).map(({ tag, judgements }) => [tag, judgements[0].annotator, judgements[0].round])).toEqual(
    Array(10).fill([[TELL_NARRATE], 'me', 1])
  )
  await second.page.keyboard.press('Control+z')
  await expectSaved(second.page)
  expect(judged(project)).toHaveLength(9)
})

test('keys with no pause, while saving is slow, tag the right item', async ({ start }) => {
  const project = newProject(
    ['The glass [broke].', 'He [broke] the law.', 'Day [broke].'].map((text) => item(text, 'break', '1'))
  )
  const { page, open } = await start(project)
  await open('Review')
  const first = await shownItem(page)
  const other = new Database(project).exec('BEGIN IMMEDIATE')
  for (const key of ['5', 'ArrowDown']) await page.keyboard.press(key)
  await expect(page.getByText('saving…')).toBeVisible()
  await page.waitForTimeout(300)
  await expect(page.getByText('saved ✓')).toBeHidden()
  expect(await shownItem(page)).not.toBe(first)
  other.exec('ROLLBACK').close()
  await expectSaved(page)
  expect(judged(project)).toMatchObject([{ id: first, tag: [cli('senses', 'break', '--pos', 'verb')[4].id] }])
  await page.keyboard.press('Control+z')
  await expect(page.locator('[data-item]')).toHaveAttribute('data-item', first)
  expect(judged(project)).toEqual([])

  for (const key of ['5', '9', 'Shift+Digit1', 'Shift+Digit2', 'n']) await page.keyboard.press(key)
  await page.keyboard.type('two at once\n')
  await expect(page.getByText('Note: two at once')).toBeVisible()
  for (const key of ['Enter', 'f', '2']) await page.keyboard.press(key)
  await expect
    .poll(() =>
      judged(project)
        .map(({ judgements: [{ senses, flag, note }] }) => [senses.length, flag, note])
        .toSorted()
    )
    .toEqual([
      [0, 'context', ''],
      [2, null, 'two at once']
    ])
  await page.keyboard.press('Control+z')
  await expect.poll(() => judged(project).length).toBe(1)
  await page.keyboard.press('Control+Shift+z')
  await expect.poll(() => judged(project).length).toBe(2)
})

test('what was shown as saved survives a kill in mid-training, and a failed write never shows as saved', async ({
  start
}) => {
  const project = trainedProject(FLAWED)
  const first = await start(project)
  await first.open('Review')
  const corrected = []
  for (let count = 0; count < 3; count++) {
    await expect.poll(() => shownItem(first.page).then((id) => corrected.includes(id))).toBe(false)
    corrected.push(await shownItem(first.page))
    for (const key of ['6', 'Enter']) await first.page.keyboard.press(key)
  }
  await expectSaved(first.page)
  await button(first.page, 'Train with options').click()
  await first.page.getByLabel(/^epochs/).fill('100')
  await button(first.page.getByRole('dialog'), 'Train').click()
  await expect(first.page.getByRole('img', { name: /loss/ })).toBeVisible({ timeout: 120_000 })
  const place = await shownItem(first.page)
  const processes = await first.app.evaluate(({ app }) => app.getAppMetrics().map(({ pid }) => pid))
  const exit = once(first.app.process(), 'exit')
  for (const pid of processes.toReversed()) process.kill(pid, 'SIGKILL')
  await exit

  const { page, open } = await start(project)
  await expect(page.getByText('round 1 · 3 new judgements')).toBeVisible()
  expect(
    judged(project)
      .map(({ id }) => id)
      .toSorted()
  ).toEqual(corrected.toSorted())
  await open('Review')
  expect(await shownItem(page)).toBe(place)
  new Database(project)
    .exec("CREATE TRIGGER failing BEFORE INSERT ON log BEGIN SELECT RAISE(ABORT, 'The write failed.'); END")
    .close()
  await page.keyboard.press('7')
  await expect(page.getByText('not saved')).toBeVisible()
  await expect(page.getByRole('alert')).toContainText('The write failed.')
  await expect(page.locator('.candidate[aria-pressed=true]')).toHaveCount(0)
})

test('the example shows real errors, and a training can be cancelled', async ({ start }) => {
  const { page, open } = await start()
  await button(page, /^Start from an example/).click()
  await expect(page.getByText('Round 1 is ready')).toBeVisible({ timeout: 200_000 })
  await expect(panel(page, 'Most frequent confusions').getByRole('row').nth(10)).toBeAttached()
  await open('Tag')
  await page.getByLabel('A sentence').fill('They called the match off.')
  await expect(page.getByRole('heading', { name: 'call off' })).toBeVisible()
  await button(page, 'Train with options').click()
  await page.getByLabel(/^start/).selectOption('scratch')
  await button(page.getByRole('dialog'), 'Train').click()
  await button(page.getByRole('contentinfo'), 'Cancel').click()
  await expect(button(page, 'Retrain')).toBeEnabled()
  await expect(page.getByText('round 1 ·')).toBeVisible()
})

test('with no encoder at hand it opens on the most frequent sense, and says why', async ({ start }) => {
  // Port 1 is one that fetch refuses outright, so nothing is contacted.
  const { page } = await start(undefined, {
    TROPONYM_CACHE: scratch('cache'),
    HF_HOME: scratch('hf'),
    HF_ENDPOINT: 'http://127.0.0.1:1'
  })
  await button(page, /^Start from an example/).click()
  await expect(page.getByRole('status').filter({ hasText: 'Round 1 is ready' })).toContainText(
    /out of reach.*most frequent sense stands in/
  )
})

test('the page is sandboxed, text stays text, and the command line is seen at once', async ({ start }) => {
  const project = newProject([item('We [ran] <img src=x onerror=alert(1)>.', 'run', RUN_MOVE, { id: 'a' })])
  const { page, open } = await start(project)
  await open('Review')
  await expect(page.locator('.sentence')).toHaveText('We ran <img src=x onerror=alert(1)>.')
  expect(await page.evaluate(() => [typeof require, typeof process, Object.keys(window.troponym)])).toEqual([
    'undefined',
    'undefined',
    ['call', 'listen', 'pathOf']
  ])
  expect(
    await page.evaluate(() =>
      fetch('data:,x').then(
        () => 'fetched',
        () => 'refused'
      )
    )
  ).toBe('refused')
  cli('judge', project, 'a', '4', '--annotator', 'first')
  await expect(page.getByText('1 new judgement').first()).toBeVisible()
  expect(exported(project)[0].gold).toEqual([RUN_MOVE])
})
