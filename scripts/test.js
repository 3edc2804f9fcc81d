// `npm test` runs every step. `npm test -- STEP [ARGUMENT…]` runs one, such as `npm test -- unit lexicon`.
import { bin, build, ensureDebianPackages, ensureElectron, fail, hasCommand, hasDisplay, runNode } from './setup.js'

const env = { TROPONYM_ELECTRON: ensureElectron() }

/** By command, the Debian package that has it. */
function ensureCommands(packages) {
  const missing = process.platform === 'linux' ? Object.keys(packages).filter((name) => !hasCommand(name)) : []
  if (missing.length > 0) ensureDebianPackages(missing.map((name) => packages[name]))
}

function playwright(project, args) {
  if (!hasDisplay()) ensureCommands({ 'xvfb-run': 'xvfb', xauth: 'xauth' })
  const wrapper = hasDisplay() ? [] : ['xvfb-run', '-a', '-s', '-screen 0 1920x1200x24']
  runNode([bin('@playwright/test', 'playwright'), 'test', `--project=${project}`, ...args], { env, wrapper })
}

const steps = {
  lint() {
    runNode([bin('oxlint'), '--deny-warnings'])
    runNode([bin('prettier'), '--check', '--log-level', 'warn', '.'])
  },
  types() {
    runNode([bin('typescript', 'tsc')])
  },
  unit(args) {
    ensureCommands({ parallel: 'parallel' })
    runNode([bin('vitest'), 'run', ...args], { env })
  },
  window(args) {
    build()
    playwright('window', args)
  },
  installed(args) {
    if (process.platform !== 'linux') return console.log('These tests are written for Linux.')
    ensureCommands({ strace: 'strace' })
    playwright('installed', args)
  }
}

const [chosen, ...args] = process.argv.slice(2)
if (chosen && !(chosen in steps)) fail(`The steps are ${Object.keys(steps).join(', ')}.`)
for (const name of chosen ? [chosen] : Object.keys(steps)) {
  console.log(`\n== ${name}`)
  steps[name](args)
}
