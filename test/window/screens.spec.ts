import fs from 'node:fs'
import { createRequire } from 'node:module'
import path from 'node:path'
import { expect } from '@playwright/test'
import { CORPUS, FLAWED, RUN_DIRECT, standingForOffice } from '../corpus.ts'
import { cli, fixture, item, jsonLines, scratch } from '../support.ts'
import { button, expectSaved, exported, judged, lookUp, newProject, panel, test, trainedProject } from './support.ts'

const AXE = fs.readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8')

for (const colorScheme of ['light', 'dark']) {
  test(`axe finds nothing serious on any screen, in ${colorScheme}`, async ({ start }) => {
    const project = trainedProject(FLAWED)
    cli('judge', project, 'd0.0', '4', '--annotator', 'first', '--blind')
    cli('judge', project, 'd0.0', '1', '--annotator', 'second', '--blind')
    cli('train', project, '--device', 'cpu')
    const window = await start()
    const { page } = window
    await page.emulateMedia({ colorScheme })
    await page.evaluate(AXE)
    const found = []
    async function check(name) {
      if (name !== 'Welcome') await window.settled()
      const { violations } = await page.evaluate(() => window.axe.run({ resultTypes: ['violations'] }))
      for (const { id, impact, nodes } of violations)
        if (impact === 'serious' || impact === 'critical')
          found.push(`${name}: ${id} at ${nodes[0].html.slice(0, 120)}`)
    }
    await window.answerDialogs(project)
    await button(page, /^Open a project/).waitFor()
    await check('Welcome')
    await button(page, /^Open a project/).click()
    for (const screen of ['Overview', 'Review', 'Concordance', 'Rounds', 'Data', 'Tag', 'Team'])
      await window.open(screen).then(() => check(screen))
    await window.open('Rounds')
    for (const tab of ['Leaderboard', 'Experiments']) await window.tab(tab).then(() => check(tab))
    await lookUp(window, 'make')
    for (const tab of ['Senses', 'Confusions', 'Side by side', 'Map', 'Pairs', 'Fields', 'Graph'])
      await window.tab(tab).then(() => check(tab))
    await button(page, /^make, do: engage in/).click()
    await check('Neighbourhood')
    await window.open('Review')
    for (const [key, title] of [
      ['?', 'Keys'],
      ['f', 'Flag this item'],
      ['t', 'Change the target'],
      ['c', 'Set a category']
    ]) {
      await page.locator('.sentence').first().click()
      await page.keyboard.press(key)
      await expect(page.getByRole('dialog', { name: title })).toBeVisible()
      await check(title)
      await page.keyboard.press('Escape')
    }
    expect(found).toEqual([])
  })
}

test('blind mode hides what would give the answer away, and a correction shows as a preview', async ({ start }) => {
  const project = trainedProject(FLAWED)
  cli('import', project, scratch('new.jsonl', jsonLines(standingForOffice('She', 'last year'))))
  cli('train', project, '--device', 'cpu')
  const { page, open } = await start(project)
  await open('Review')
  await expect(page.locator('.badge.gold')).toBeVisible()
  await page.keyboard.press('b')
  await expect(page.locator('.badge', { hasText: 'blind' })).toBeVisible()
  await expect(page.locator('.badge.gold, .badge.model, .meter, .evidence')).toHaveCount(0)
  for (const key of ['2', 'ArrowDown']) await page.keyboard.press(key)
  await expect(page.getByText('1 judged')).toBeVisible()
  await page.locator('[data-item]').waitFor()
  for (const key of ['2', 'ArrowDown']) await page.keyboard.press(key)
  // The first had been seen before blind mode went on.
  await expect
    .poll(() =>
      judged(project)
        .map(({ judgements }) => judgements[0].blind)
        .toSorted()
    )
    .toEqual([false, true])

  await page.keyboard.press('b')
  await page.getByLabel('Queue', { exact: true }).last().selectOption('unsure')
  await page.locator('.sentence', { hasText: 'last year' }).click()
  await page.keyboard.press('Enter')
  await expect(page.getByText('There is no tag to confirm')).toBeVisible()
  await page.keyboard.press('6')
  await expect(page.getByText('These may need the same correction')).toBeVisible()
  await page.keyboard.press('ArrowDown')
  await expect(page.locator('.badge.preview')).toBeVisible()
})

test('pasted cells are previewed, their columns can be changed, and a target can be mended', async ({ start }) => {
  const project = newProject(CORPUS.slice(0, 1))
  const { page, open } = await start(project)
  await open('Data')
  await page
    .getByLabel('Pasted text')
    .fill('text\tlemma\tmine\nThey <called> the coach <off> the field.\tcall off\t1\nNo verb here.\trun\t1\n')
  await button(page, 'Read the pasted text').click()
  const preview = page.getByRole('group', { name: 'Preview' })
  await expect(preview).toContainText('line 3: "run" is not in the sentence')
  await page.getByLabel('Sense column').selectOption('mine')
  await expect(preview).toContainText('call_off%')
  await page.getByLabel('leave out rows').check()
  await button(page.getByRole('dialog'), 'Import').click()
  await expect(page.getByText(/^Added 1 item\./)).toBeVisible()

  await open('Concordance')
  await page.locator('.kwic', { hasText: 'coach' }).dblclick()
  await page.locator('[data-item]').waitFor()
  await page.keyboard.press('t')
  await button(page.getByRole('dialog'), 'off').click()
  await expect(page.getByRole('dialog').getByRole('combobox')).toHaveValue('call\tverb')
  await button(page.getByRole('dialog'), 'Change').click()
  await expect(button(page, 'call (verb)')).toBeVisible()
  expect(exported(project)[1]).toMatchObject({ lemma: 'call', spans: [[5, 11]] })
})

test('a task goes out, is judged without an encoder, comes back and is adjudicated', async ({ start }) => {
  const project = newProject(CORPUS.slice(4, 5))
  const folder = path.dirname(scratch('x'))
  const owner = await start(project)
  await owner.open('Team')
  await owner.page.getByLabel('Colleagues').fill('first, second')
  await owner.answerDialogs(folder)
  await button(owner.page, 'Write the task files…').click()
  await expect(owner.page.getByText(/has 1 item for second/)).toBeVisible()
  await owner.app.close()
  const files = ['first', 'second'].map((name) => path.join(folder, `verbs-${name}.troponym`))
  cli('judge', files[1], 'd0.4', '5')

  const colleague = await start(files[0], { TROPONYM_CACHE: scratch('empty') })
  await button(colleague.page, 'Go to Review').click()
  await colleague.page.locator('[data-item]').waitFor()
  for (const key of ['4', 'Enter']) await colleague.page.keyboard.press(key)
  await expectSaved(colleague.page)
  await colleague.app.close()
  expect(
    fs
      .readdirSync(folder)
      .filter((name) => !name.endsWith('-backups'))
      .toSorted()
  ).toEqual(files.map((file) => path.basename(file)))

  const { page, open, answerDialogs } = await start(project)
  await open('Team')
  await answerDialogs(...files)
  await button(page, 'Merge task files…').click()
  await expect(panel(page, /^Agreement$/)).toContainText("Cohen's kappa, first and second")
  await button(page, 'Adjudicate 1 disputed item').click()
  await expect(page.getByRole('complementary', { name: 'Evidence' })).toContainText(/second 5.*first 4/)
  for (const key of ['4', 'Enter']) await page.keyboard.press(key)
  await expectSaved(page)
  expect(exported(project)[0]).toMatchObject({
    tag: [RUN_DIRECT],
    judgements: [{ blind: true }, { blind: true }, { adjudicates: true }]
  })
})

test('right-to-left text runs from the right, and its target is the right word', async ({ start }) => {
  const { page, open } = await start(
    newProject([item('أمس [فتحت] البنت النافذة.', 'فتح')], '--lexicon', fixture('lexicon.xml'))
  )
  await open('Review')
  const [sentence, target] = [
    await page.locator('.sentence').boundingBox(),
    await page.locator('.sentence mark').boundingBox()
  ]
  await expect(page.locator('.sentence mark')).toHaveText('فتحت')
  expect(target.x).toBeGreaterThan(sentence.x + 0.8 * sentence.width)
})

test('another system trains from the window, joins the leaderboard, and an experiment opens its sentences', async ({
  start
}) => {
  const { page, open, tab } = await start(trainedProject(FLAWED))
  await button(page, 'Train with options').click()
  await page.getByLabel('System').selectOption('glossbert')
  await expect(page.getByText('Folds would be too costly')).toBeVisible()
  await page.getByLabel('System').selectOption('ims')
  await button(page.getByRole('dialog'), 'Train').click()
  await expect(page.getByText('Round 2 is ready')).toBeVisible({ timeout: 60_000 })
  await open('Rounds')
  await tab('Leaderboard')
  await expect(panel(page, /^Leaderboard$/).getByRole('row', { name: /ims/ })).toContainText('Zhong and Ng')
  await expect(panel(page, 'Systems that err alike')).toContainText('blend')

  await tab('Experiments')
  await button(page, 'Run…').click()
  await page.getByLabel(/^seeds/).fill('1')
  await page.getByLabel(/^lemmas/).fill('run')
  await button(page.getByRole('dialog'), 'Run').click()
  await expect(panel(page, 'Arms').getByRole('row')).toHaveCount(9, { timeout: 120_000 })
  await button(panel(page, 'Maps of run'), /down the hill/)
    .first()
    .press('Enter')
  await expect(page.locator('.kwic').last()).toContainText('down the hill')
})
