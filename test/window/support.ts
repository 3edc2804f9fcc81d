import fs from 'node:fs'
import path from 'node:path'
import { test as base, expect } from '@playwright/test'
import { launch } from '../../bench/app.ts'
import { cli, jsonLines, MINILM, parseLines, run, scratch } from '../support.ts'

/** `start` opens the app. Whatever it opened is closed after the test, and an error in the page fails it. */
export const test = base.extend({
  // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  start: async ({}, provide) => {
    const [config, opened, errors] = [path.dirname(scratch('config')), [], []]
    fs.writeFileSync(path.join(config, 'settings.json'), JSON.stringify({ annotator: 'me', device: 'cpu' }))
    await provide(async (project, env, { keepsSize } = {}) => {
      const window = await launch(config, project, env)
      opened.push(window.app)
      window.page.on('pageerror', ({ message }) => errors.push(message))
      if (!keepsSize) await window.resize(1280, 720)
      return window
    })
    for (const app of opened) await app.close().catch(() => {})
    expect(errors).toEqual([])
  }
})

export function newProject(records, ...options) {
  const project = scratch('verbs.troponym')
  cli('new', project, ...options)
  cli('import', project, scratch('items.jsonl', jsonLines(records)))
  return project
}

const trained = new Map()

/** A copy, so that a corpus is trained once for all tests. */
export function trainedProject(records) {
  if (!trained.has(records)) {
    trained.set(records, newProject(records))
    cli('train', trained.get(records), '--encoder', MINILM, '--device', 'cpu')
  }
  return scratch('verbs.troponym', fs.readFileSync(trained.get(records)))
}

export const exported = (project) => parseLines(run(['export', project]).stdout)
export const judged = (project) => exported(project).filter(({ judgements }) => judgements.length > 0)

export const button = (scope, name) => scope.getByRole('button', { name, exact: typeof name === 'string' })
export const panel = (page, name) => page.getByRole('region', { name })
export const shownItem = (page) => page.locator('[data-item]').getAttribute('data-item')
export const expectSaved = (page) => expect(page.getByText('saved ✓')).toBeVisible()

export async function lookUp({ open, page }, lemma) {
  await open('Senses')
  await page.getByRole('searchbox', { name: 'Search' }).fill(lemma)
  await page.keyboard.press('Enter')
  await expect(page.getByRole('heading', { name: lemma, exact: true })).toBeVisible()
}
