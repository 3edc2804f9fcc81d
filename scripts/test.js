// `npm test` runs every step. `npm test -- STEP [ARGUMENT…]` runs one, such as `npm test -- unit lexicon`.
import { bin, build, ensureDebianPackages, ensureElectron, fail, hasCommand, hasDisplay, runNode } from './setup.js'

const env = { TROPONYM_ELECTRON: ensureElectron() }

const steps = {
  lint() {
    runNode([bin('oxlint'), '--deny-warnings'])
    runNode([bin('prettier'), '--check', '--log-level', 'warn', '.'])
  },
  types() {
    runNode([bin('typescript', 'tsc')])
  },
  unit(args) {
    if (process.platform === 'linux' && !hasCommand('parallel')) ensureDebianPackages(['parallel'])
    runNode([bin('vitest'), 'run', ...args], { env })
  },
  window(args) {
    if (!hasDisplay() && !(hasCommand('xvfb-run') && hasCommand('xauth'))) ensureDebianPackages(['xvfb', 'xauth'])
    build()
    const wrapper = hasDisplay() ? [] : ['xvfb-run', '-a', '-s', '-screen 0 1920x1200x24']
    runNode([bin('@playwright/test', 'playwright'), 'test', ...args], { env, wrapper })
  }
}

const [chosen, ...args] = process.argv.slice(2)
if (chosen && !(chosen in steps)) fail(`The steps are ${Object.keys(steps).join(', ')}.`)
for (const name of chosen ? [chosen] : Object.keys(steps)) {
  console.log(`\n== ${name}`)
  steps[name](args)
}
