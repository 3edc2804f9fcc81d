// Runs a TypeScript file of this checkout, with paths in its arguments relative to where the user stands.
import path from 'node:path'
import { root, runNode } from './setup.js'

const [script, ...args] = process.argv.slice(2)
runNode([path.resolve(root, script), ...args], { cwd: process.env.INIT_CWD ?? process.cwd() })
