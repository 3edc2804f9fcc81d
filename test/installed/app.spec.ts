// The Debian package. TROPONYM_APP may name one that is installed; else one is built and unpacked.
import { once } from 'node:events'
import fs from 'node:fs'
import http from 'node:http'
import path from 'node:path'
import { FuseV1Options, getCurrentFuseWire } from '@electron/fuses'
import { expect } from '@playwright/test'
import { cli, scratch } from '../support.ts'
import { button, expectSaved, judged } from '../window/support.ts'
import { ROOT, sh, test } from './support.ts'

let executable = process.env.TROPONYM_APP

test.beforeAll(() => {
  if (executable) return
  sh(ROOT, 'npm', 'run', 'package')
  const [deb, tree] = [fs.globSync(path.join(ROOT, 'dist', '*.deb')).at(-1), scratch('root')]
  sh(ROOT, 'dpkg-deb', '--extract', deb, tree)
  executable = path.join(
    tree,
    /^Exec=(\S+)/m.exec(fs.readFileSync(path.join(tree, 'usr/share/applications/troponym.desktop'), 'utf8'))[1]
  )
})

/** Opens a new project of WordNet's examples. `contacts` gives each internet address that any of the app's processes has used. */
async function traced(attach, env) {
  const [project, trace] = [scratch('my verbs.troponym'), scratch('trace')]
  cli('new', project)
  const strace = [
    'strace',
    '-f',
    '--seccomp-bpf',
    '-e',
    'trace=connect,sendto,sendmsg,sendmmsg',
    '-s',
    '0',
    '-o',
    trace
  ]
  const { page, close } = await attach(
    [...strace, executable, project, ...(process.getuid() === 0 ? ['--no-sandbox'] : [])],
    env
  )
  await button(page, 'Data').click()
  await button(page, "The lexicon's examples").click()
  await page.getByLabel('Only this lemma').fill('run')
  await page.getByLabel('Prefix for ids').click()
  await button(page.getByRole('dialog'), 'Import').click()
  await page.getByText(/^Added \d+ items/).waitFor()
  await button(page, 'Train').click()
  await page.getByText('Round 1 is ready').waitFor({ timeout: 120_000 })
  return {
    page,
    project,
    contacts: () => close().then(() => fs.readFileSync(trace, 'utf8').match(/sa_family=AF_INET[^}]*/g) ?? [])
  }
}

test('it runs the loop, and opens no connection once the model is cached', async ({ attach }) => {
  cli('tag', scratch('a.txt', 'We ran.'), '--out', scratch('a.jsonl'))
  const { page, project, contacts } = await traced(attach)
  await button(page, 'Review').click()
  await page.locator('.evidence .quotes').first().waitFor()
  await page.keyboard.press('7')
  await expectSaved(page)
  await page.keyboard.press('Control+Enter')
  await expect(page.getByRole('status').filter({ hasText: 'Round 2 is ready' })).toContainText('retraining', {
    timeout: 120_000
  })
  await button(page, 'Tag').click()
  await page.getByLabel('A sentence').fill('They called the match off.')
  await expect(page.getByRole('heading', { name: 'call off' })).toBeVisible()
  expect(await contacts()).toEqual([])
  expect([judged(project).length, cli('status', project).round.system]).toEqual([1, 'blend'])
  expect(fs.readdirSync(path.dirname(project))).toEqual(['my verbs.troponym', 'my verbs.troponym-backups'])
})

test('with an empty cache, the same trace shows the hub and nothing else', async ({ attach }) => {
  const hub = http.createServer((_, response) => response.writeHead(404).end())
  await once(hub.listen(0, '127.0.0.1'), 'listening')
  const { port } = hub.address()
  const { contacts } = await traced(attach, {
    TROPONYM_CACHE: scratch('cache'),
    HF_HOME: scratch('hf'),
    HF_ENDPOINT: `http://127.0.0.1:${port}`
  })
  expect([...new Set(await contacts())]).toEqual([expect.stringContaining(`htons(${port})`)])
  hub.close()
})

test("its fuses are set, and it has no other platform's binaries", async () => {
  const wire = await getCurrentFuseWire(executable)
  const isOn = (name) => wire[FuseV1Options[name]] === '1'.charCodeAt(0)
  const names = [
    'RunAsNode',
    'EnableNodeOptionsEnvironmentVariable',
    'EnableNodeCliInspectArguments',
    'GrantFileProtocolExtraPrivileges',
    'OnlyLoadAppFromAsar',
    'EnableEmbeddedAsarIntegrityValidation'
  ]
  expect(names.filter(isOn)).toEqual(names.slice(4))
  const binaries = fs.globSync('resources/**/*.{node,dll,dylib}', { cwd: path.dirname(executable) })
  expect(binaries).toEqual(Array(2).fill(expect.stringMatching(new RegExp(`linux.${process.arch}`))))
})
