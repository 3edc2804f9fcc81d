// Takes the manual's pictures, and a picture of every other screen to look over. The tours need the step "verbs" of accuracy.ts.
import fs from 'node:fs'
import path from 'node:path'
import { launch } from './app.ts'
import { addPublishedAnswers, fresh, runSteps, trained, troponym, work, written } from './harness.ts'

async function tour(colorScheme: 'light' | 'dark', width: number, height: number): Promise<void> {
  const project = await fresh('semcor', trained('verbs'))
  await addPublishedAnswers(project)
  // A simulated annotator follows the model on the first suspects.
  const suspects: { id: string; prediction: { sense: string } }[] = await troponym(
    'queue',
    project,
    'suspects',
    '--limit',
    200
  )
  await troponym(
    'judge',
    project,
    '--annotator',
    'simulated',
    '--file',
    written(
      'simulated.key',
      suspects.map(({ id, prediction }) => `${id} ${prediction.sense}`)
    )
  )
  await troponym('train', project)

  fs.mkdirSync(work('config'), { recursive: true })
  const { app, page, open, tab, resize, settled } = await launch(work('config'), project)
  await page.emulateMedia({ colorScheme })
  await resize(width, height)
  async function shoot(name: string): Promise<void> {
    await page.waitForTimeout(600)
    await settled()
    await page.screenshot({ path: work(`${colorScheme}/${name}.png`) })
  }
  async function lookUp(lemma: string): Promise<void> {
    await open('Senses')
    await page.getByRole('searchbox', { name: 'Search' }).fill(lemma)
    await page.keyboard.press('Enter')
    await page.getByRole('heading', { name: lemma, exact: true }).waitFor()
  }
  await shoot('overview')
  await open('Review')
  await page.getByLabel('Lemma').fill('run')
  await page.keyboard.press('Enter')
  await page.locator('.evidence .quotes').waitFor()
  await shoot('review')
  await page.getByRole('button', { name: 'Senses' }).first().click()
  await page.getByLabel('Split').selectOption('train')
  await lookUp('make')
  await tab('Confusions')
  await page.getByRole('region', { name: /^Confusion matrix/ }).evaluate((panel) => panel.scrollIntoView())
  await shoot('confusions')
  await tab('Graph').then(() => shoot('graph'))
  await lookUp('tell')
  for (const name of ['Side by side', 'Pairs', 'Map']) await tab(name).then(() => shoot(name.toLowerCase()))
  await page.getByRole('button', { name: 'Concordance', exact: true }).last().click()
  await shoot('concordance')
  await open('Rounds')
  await shoot('compare')
  await page.getByLabel('Split').selectOption('test')
  await tab('Leaderboard').then(() => shoot('leaderboard'))
  for (const name of ['Data', 'Tag', 'Team']) await open(name).then(() => shoot(name.toLowerCase()))
  await page.getByRole('button', { name: 'Train with options' }).click()
  await page.getByLabel('System').selectOption('glossbert')
  await shoot('train')
  await page.getByRole('dialog').getByRole('button', { name: 'Train' }).click()
  await shoot('forecast')
  await page.keyboard.press('Escape')
  await page.getByRole('button', { name: 'Settings' }).click()
  await page.getByText('auto takes').waitFor()
  await shoot('settings')
  await app.close()
}

const PASTED = `My aunt has run this bakery for thirty years. She runs it with two helpers. The oven runs all night.
On Sundays she runs along the river. Last year she ran for the town council, and her rival called the debate off.`

/** Follows docs/tutorial.md, from empty settings. */
async function tutorial(): Promise<void> {
  const config = work('tutorial-config')
  fs.rmSync(config, { recursive: true, force: true })
  fs.mkdirSync(config)
  fs.writeFileSync(path.join(config, 'settings.json'), JSON.stringify({ annotator: 'simulated' }))
  const { app, page, open, resize, settled } = await launch(config)
  await resize(1280, 720)
  page.setDefaultTimeout(300_000)
  const press = (name: string | RegExp) => page.getByRole('button', { name, exact: true }).last().click()
  async function shoot(name: string): Promise<void> {
    await page.waitForTimeout(1500)
    await settled()
    await (name === 'import' ? page.getByRole('dialog') : page).screenshot({
      path: work(`tutorial/tutorial-${name}.png`)
    })
  }
  await press(/^Start from an example/)
  await page.getByText('Round 1 is ready').waitFor()
  await shoot('overview')
  await press('Dismiss')
  await open('Data')
  await page.getByLabel('Pasted text').fill(PASTED)
  await press('Read the pasted text')
  await shoot('import')
  await press('Import')
  await page.getByText(/^Added/).waitFor()
  await press('Retrain')
  await page.getByText('Round 2 is ready').waitFor()
  await open('Review')
  await page.getByRole('combobox', { name: 'Queue' }).selectOption('unsure')
  await page.getByRole('button', { name: /has run/ }).click()
  await page.locator('.sentence', { hasText: 'bakery' }).click()
  await page.keyboard.press('4')
  await page.getByText('saved ✓').waitFor()
  await page.keyboard.press('Control+Enter')
  await page.getByText('Round 3 is ready').waitFor()
  await shoot('review')
  await app.close()
}

await runSteps({ tutorial, light: () => tour('light', 1280, 720), dark: () => tour('dark', 1920, 1080) })
