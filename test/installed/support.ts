import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import path from 'node:path'
import { createInterface } from 'node:readline'
import { test as base, chromium } from '@playwright/test'
import { scratch } from '../support.ts'

export const ROOT = path.join(import.meta.dirname, '../..')

/** A user's environment, without what npm and our own scripts have put into this one. */
const USER = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) =>
        !/^(ELECTRON_RUN_AS_NODE|NODE_COMPILE_CACHE|INIT_CWD|npm_(package|lifecycle|command|config_(local_prefix|global_prefix|prefix)))/.test(
          name
        )
    )
  ),
  TROPONYM_CONFIG: scratch('config')
}

export const sh = (cwd, command, ...args) =>
  execFileSync(command, args, { cwd, env: USER, encoding: 'utf8', stdio: 'pipe' }).trim()

/** `attach` starts a command that opens the window. Playwright's own launcher needs Node's inspector, which a fuse turns off. */
export const test = base.extend({
  // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  attach: async ({}, provide) => {
    const children = []
    await provide(async ([command, ...args], env) => {
      const child = spawn(command, [...args, '--remote-debugging-port=0'], {
        env: { ...USER, ...env },
        stdio: ['ignore', 'ignore', 'pipe'],
        detached: true
      })
      children.push(child)
      const [exit, said] = [once(child, 'exit'), []]
      const address = await new Promise((found, failed) => {
        createInterface({ input: child.stderr }).on('line', (line) =>
          /ws:\S+/.test(line) ? found(/ws:\S+/.exec(line)[0]) : said.push(line)
        )
        void exit.then(() => failed(new Error(said.join('\n'))))
      })
      const [context] = (await chromium.connectOverCDP(address)).contexts()
      const page = context.pages()[0] ?? (await context.waitForEvent('page'))
      return { page, close: () => page.close().then(() => exit) }
    })
    for (const { pid, exitCode, signalCode } of children)
      if (exitCode === null && !signalCode) process.kill(-pid, 'SIGKILL')
  }
})
