// npm runs this before it packs, and when it installs from git. Node strips no types inside node_modules, so all is built.
import { build } from './setup.js'

// This Node will do, and spares a download of Electron.
build(process.execPath)
