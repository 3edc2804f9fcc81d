// The command, installed outside the checkout.
import fs from 'node:fs'
import path from 'node:path'
import { expect } from '@playwright/test'
import { MINILM, scratch } from '../support.ts'
import { ROOT, sh, test } from './support.ts'

const SOURCES = {
  'npm pack': (folder) => path.join(folder, sh(ROOT, 'npm', 'pack', '--silent', '--pack-destination', folder)),
  'a git URL'() {
    const repository = scratch('repository')
    const filter = (file) => !/^(node_modules|out|dist|test-results|\.runtime|\.git)$/.test(path.relative(ROOT, file))
    fs.cpSync(ROOT, repository, { recursive: true, filter })
    for (const args of ['init', 'add .', '-c user.name=test -c user.email=test@example.invalid commit -m test'])
      sh(repository, 'git', ...args.split(' '))
    return `git+file://${repository}`
  }
}

for (const [name, sourceIn] of Object.entries(SOURCES)) {
  test(`from ${name}, it runs the loop and opens the window`, async ({ attach }) => {
    test.setTimeout(400_000)
    const folder = path.dirname(scratch('package.json', '{}'))
    sh(folder, 'npm', 'install', sourceIn(folder))
    // Where the checkout has had to take Electron from conda-forge, that spares a second download.
    if (fs.existsSync(path.join(ROOT, '.runtime', 'dist')))
      fs.symlinkSync(path.join(ROOT, '.runtime'), path.join(folder, 'node_modules', 'troponym', '.runtime'))
    const command = path.join(folder, 'node_modules', '.bin', 'troponym')
    const troponym = (verb, ...args) => JSON.parse(sh(folder, command, verb, 'verbs.troponym', ...args, '--json'))
    troponym('new')
    troponym('import', 'starter', '--lemma', 'tell')
    troponym('train', '--encoder', MINILM)
    const [{ id, prediction }] = troponym('queue', 'errors')
    troponym('judge', id, prediction.sense)
    expect(troponym('train')).toMatchObject({ round: 2, kind: 'retraining', judged: 1 })

    const { page, close } = await attach([command, path.join(folder, 'verbs.troponym')])
    await expect(page.getByText('round 2 · 0 new judgements')).toBeVisible()
    expect(await close()).toEqual([0, null])
  })
}
