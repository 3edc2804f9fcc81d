import { spawnSync } from 'node:child_process'
import { build, ensureElectron, fail, hasDisplay, isRoot, root } from './setup.js'

const electron = ensureElectron()
if (!hasDisplay()) {
  fail(`There is no display, so the window cannot open. The same loop runs on the command line:

  npm run -s cli -- new verbs.troponym
  npm run -s cli -- import verbs.troponym starter
  npm run -s cli -- train verbs.troponym
  npm run -s cli -- queue verbs.troponym errors
  npm run -s cli -- judge verbs.troponym ITEM SENSE_KEY
  npm run -s cli -- train verbs.troponym`)
}
build()
// Chromium's sandbox cannot start as root.
const args = [root, ...(isRoot ? ['--no-sandbox'] : []), ...process.argv.slice(2)]
const env = { ...process.env, ELECTRON_RUN_AS_NODE: undefined }
const { status } = spawnSync(electron, args, { cwd: process.env.INIT_CWD ?? process.cwd(), stdio: 'inherit', env })
process.exit(status ?? 1)
