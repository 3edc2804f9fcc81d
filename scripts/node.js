// Runs a TypeScript file of this checkout, with paths in its arguments relative to where the user stands.
import path from 'node:path'
import { becomeNode, ensureElectron, root } from './setup.js'

const [script, ...args] = process.argv.slice(2)
// Only the window's benchmarks need to know where Electron is, and finding it may mean a download.
const env = /window|screenshots|kills/.test(script) ? { TROPONYM_ELECTRON: ensureElectron() } : {}
process.chdir(process.env.INIT_CWD ?? '.')
becomeNode([path.resolve(root, script), ...args], env)
