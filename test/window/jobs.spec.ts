// The three jobs of docs/guide.md.
import fs from 'node:fs'
import { expect } from '@playwright/test'
import { FLAWED, RUN_MOVE, TELL_NARRATE } from '../corpus.ts'
import { cli, scratch } from '../support.ts'
import { button, expectSaved, exported, judged, lookUp, panel, test, trainedProject } from './support.ts'

test('why is make wrong: the figure and five examples', async ({ start }) => {
  const project = trainedProject(FLAWED)
  const window = await start(project)
  const { page } = window
  async function saved(scope, name, file) {
    await window.answerDialogs(file)
    await button(scope, name).click()
    await expect(page.getByText(`Saved ${file}.`)).toBeVisible()
    return fs.readFileSync(file, 'latin1')
  }
  await lookUp(window, 'make')
  await window.tab('Confusions')
  const matrix = panel(page, 'Confusion matrix of make')
  expect(await saved(matrix, 'Save as SVG', scratch('matrix.svg'))).toMatch(/^<svg[^>]* xmlns=.*tag 1, predicted 6: 5/)
  expect(await saved(matrix, 'Save as PNG', scratch('matrix.png'))).toMatch(/^\x89PNG/)
  expect(await saved(panel(page, 'Most frequent confusions'), 'Save as LaTeX', scratch('table.tex'))).toMatch(
    /make 1: engage in & make 6: .* & 5 \\\\/
  )
  expect(await saved(panel(page, 'How confused senses are related'), 'Save as CSV', scratch('table.csv'))).toContain(
    `unrelated,${cli('confusions', project, '--lemma', 'make', '--relations').find(({ relation }) => relation === 'unrelated').errors},`
  )

  await button(matrix, 'tag 1, predicted 6: 5').press('Enter')
  await expect(page.getByText('5 lines')).toBeVisible()
  await page.keyboard.press('Control+a')
  expect(
    (await saved(page, 'LaTeX', scratch('examples.tex'))).match(/\\ex .*\\textbf\{ma[dk]es?\}.*\(d\d\.\d+\)/g)
  ).toHaveLength(5)
  await page.keyboard.press('Alt+ArrowLeft')
  await expect(matrix).toBeVisible()
})

test('are tell 1, 2 and 3 tagged consistently: find the strays and repair them at once', async ({ start }) => {
  const project = trainedProject(FLAWED)
  const window = await start(project)
  const { page } = window
  await lookUp(window, 'tell')
  await page.getByLabel('Your guideline for sense 3').fill('A story has a plot.')
  await page.keyboard.press('Enter')
  await window.tab('Side by side')
  await expect(page.getByText('A story has a plot.')).toBeVisible()
  await window.tab('Map')
  const box = await page.locator('.lasso').boundingBox()
  await page.mouse.move(box.x + 1, box.y + 1)
  await page.mouse.down()
  for (const [x, y] of [
    [1, 0],
    [1, 1],
    [0, 1]
  ])
    await page.mouse.move(box.x + 1 + x * (box.width - 2), box.y + 1 + y * (box.height - 2), { steps: 2 })
  await page.mouse.up()
  await expect(page.getByText('108 uses selected')).toBeVisible()

  await window.tab('Side by side')
  await button(page, '3 for the other sense').click()
  await expect(page.getByText('3 lines')).toBeVisible()
  await page.keyboard.press('Control+a')
  await button(page, 'Tag…').click()
  await page.getByLabel('Sense or flag').selectOption(TELL_NARRATE)
  await button(page.getByRole('dialog'), 'Tag').click()
  await expectSaved(page)
  expect(judged(project)).toMatchObject(
    Array(3).fill({ text: expect.stringContaining('long story'), tag: [TELL_NARRATE], judgements: [{ bulk: true }] })
  )
  expect(cli('confusions', project, '--lemma', 'tell')).toEqual([])
  await page.keyboard.press('Control+z')
  await expect.poll(() => judged(project).length).toBe(0)
})

test('I corrected 200 tags: did the model improve, or did the target move', async ({ start }) => {
  const project = trainedProject(FLAWED)
  const predicted = exported(project).slice(0, 200)
  cli(
    'judge',
    project,
    '--file',
    scratch('fixed.key', predicted.map(({ id, prediction }) => `${id} ${prediction.sense}\n`).join('')),
    '--annotator',
    'me'
  )
  const { page, open } = await start(project)
  await expect(page.getByText('200 new judgements')).toBeVisible()
  await button(page, 'Retrain').click()
  await button(page, 'Compare the two rounds').click({ timeout: 120_000 })
  // The corrections only agreed with the model: the score rises by the tags that changed, and the model is no better.
  const changed = predicted.filter(({ tag, prediction }) => !tag.includes(prediction.sense)).length
  expect(changed).toBeGreaterThanOrEqual(8)
  await expect(page.getByRole('group', { name: 'The tags changed' })).toContainText(
    new RegExp(`\\+${((100 * changed) / FLAWED.length).toFixed(2)}.*${changed} tags changed`)
  )
  const { model } = cli('compare', project, 1, 2, '--split', 'train')
  expect(model.fixed).toBeLessThan(3)
  await expect(page.getByRole('group', { name: 'The model changed' })).toContainText(
    `${model.fixed} fixed and ${model.broken} broken`
  )
  await expect(panel(page, 'Learning curve').getByRole('button', { name: /^round/ })).toHaveCount(2)

  await page.getByLabel("The snapshot's name").fill('paper')
  await button(page, 'Take a snapshot').click()
  await expect(button(page, 'paper')).toBeVisible()
  const frozen = cli('evaluate', project, '--split', 'train').f1
  cli('judge', project, 'd11.4', RUN_MOVE)
  expect(cli('evaluate', project, '--split', 'train', '--snapshot', 'paper').f1).toBe(frozen)
  await open('Overview')
  await expect(page.getByRole('group', { name: 'Scores' })).toContainText((frozen - 100 / FLAWED.length).toFixed(1))
})
