import { build, ensureElectron, hasDisplay, openWindow } from './setup.js'

ensureElectron()
if (hasDisplay()) build()
process.chdir(process.env.INIT_CWD ?? '.')
openWindow(process.argv.slice(2), 'npm run -s cli --')
