import { expect } from '@playwright/test'
import { cwnFolder, HIT, PHONE, WORDS } from '../mandarin.ts'
import { item, jsonLines, scratch } from '../support.ts'
import { button, expectSaved, exported, judged, lookUp, panel, test } from './support.ts'

test('a Mandarin project is made, corrected, retrained, and mended from its odd pairs', async ({ start }) => {
  const [project, window] = [scratch('zh.troponym'), await start()]
  const { page, open, answerDialogs, app } = window
  // The lexicon has no examples here, and most uses of 打 for a call are tagged as hitting.
  const lexicon = cwnFolder([{ 打: WORDS[0].打.map((sense) => ({ ...sense, examples: [] })) }])
  const records = WORDS[0].打
    .slice(0, 3)
    .flatMap(({ cwn_id: id, examples }) =>
      examples.map((text, at) =>
        item(text.replace('<', '[').replace('>', ']'), '打', text.includes('電話') && at < 12 ? HIT : id)
      )
    )
  await answerDialogs(`${lexicon}/cwn_web_data_0.json`)
  await app.evaluate(({ dialog }, filePath) => void (dialog.showSaveDialog = async () => ({ filePath })), project)
  await button(page, /^New project on another lexicon/).click()
  await expect(page.getByText('Drop files here')).toBeVisible()
  await answerDialogs(scratch('items.jsonl', jsonLines(records)))
  await button(page, 'Choose files…').click()
  await button(page.getByRole('dialog'), 'Import').click()
  await expect(page.getByText('Added 48 items.')).toBeVisible()
  await button(page, 'Train').click()
  await expect(page.getByText('Round 1 is ready')).toBeVisible({ timeout: 200_000 })

  await lookUp(window, '打')
  await window.tab('Pairs')
  const pair = panel(page, 'Two tags, but they seem the same')
    .getByRole('group', { name: 'Pair' })
    .filter({ hasText: '電話' })
    .first()
  await pair.getByLabel('Correct the tag').first().selectOption(PHONE, { timeout: 60_000 })
  await expectSaved(page)
  expect(judged(project)).toMatchObject([{ tag: [PHONE], judgements: [{ queue: 'pairs' }] }])
  await page.locator('main').focus()
  await page.keyboard.press('Control+z')
  await expect.poll(() => judged(project).length).toBe(0)

  await open('Concordance')
  await page.getByLabel('Text').fill('電話')
  await page.keyboard.press('Enter')
  await expect(page.getByText('8 lines')).toBeVisible()
  await button(page, 'Review these').click()
  for (let done = 0; done < 6; done++) {
    await expect(page.locator('.sentence mark')).toHaveText('打')
    await expect(page.getByText(`${done + 1} of 8`)).toBeVisible()
    for (const key of ['2', 'Enter']) await page.keyboard.press(key)
  }
  await expectSaved(page)
  await page.keyboard.press('Control+Enter')
  await expect(page.getByRole('status').filter({ hasText: 'Round 2 is ready' })).toContainText(
    /fixed [1-9] and broke 0/,
    { timeout: 60_000 }
  )
  expect(
    exported(project)
      .filter(({ text }) => text.includes('電話'))
      .map(({ prediction }) => prediction.sense)
  ).toEqual(Array(8).fill(PHONE))
})
