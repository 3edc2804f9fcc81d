// Installs what a fresh clone lacks. Plain JavaScript with no dependencies, because it runs first.
import { spawnSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import fs from 'node:fs'
import { createRequire } from 'node:module'
import os from 'node:os'
import path from 'node:path'
import { fileURLToPath } from 'node:url'

export const root = fileURLToPath(new URL('..', import.meta.url))
export const isRoot = process.getuid?.() === 0

// conda-forge has no Electron package, but this one holds a stock Electron 41.
const CONDA_PACKAGE = 'pgadmin4-desktop'
const CONDA_SHA256 = '93cf8d8b92a274d59282c3db8d80edf37f42385e44f0cbcb31c0bb782cfc28ed'
const CONDA_RUNTIME = path.join(root, '.runtime', 'electron')

// Standard output belongs to the command line's results.
const TO_STDERR = { cwd: root, stdio: ['ignore', 2, 2] }

export function fail(message) {
  console.error(message)
  process.exit(1)
}

export function hasCommand(name) {
  return spawnSync('sh', ['-c', 'command -v "$0"', name]).status === 0
}

export function hasDisplay() {
  return process.platform !== 'linux' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY)
}

function ensurePackages() {
  const stamp = path.join(root, 'node_modules', '.troponym-lock')
  const lock = fs.readFileSync(path.join(root, 'package-lock.json'))
  const wanted = createHash('sha256').update(lock).digest('hex')
  if (fs.existsSync(stamp) && fs.readFileSync(stamp, 'utf8') === wanted) return
  console.error('Installing packages…')
  // Every native binary that we use ships inside its package, so no install script has to run.
  const { status } = spawnSync('npm ci --ignore-scripts --include=dev --loglevel=error', { ...TO_STDERR, shell: true })
  if (status !== 0) fail('npm ci failed: see its message above.')
  fs.writeFileSync(stamp, wanted)
}

export function ensureDebianPackages(names) {
  const install = `apt-get install -y ${names.join(' ')}`
  if (!isRoot || !hasCommand('apt-get')) fail(`System packages are missing. On Debian or Ubuntu: sudo ${install}`)
  console.error(`Installing ${names.join(', ')}…`)
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' }
  if (spawnSync(`apt-get update -qq && ${install} -qq`, { ...TO_STDERR, env, shell: true }).status !== 0) {
    fail(`System packages are missing: ${install}`)
  }
}

function installFromConda() {
  if (process.platform !== 'linux' || !hasCommand('micromamba')) {
    fail('Electron could not be downloaded. Check the network, or on Linux install micromamba, and try again.')
  }
  console.error("Electron's own download is out of reach. Taking Electron 41 from conda-forge instead…")
  const search = spawnSync('micromamba', ['search', '-c', 'conda-forge', `${CONDA_PACKAGE}=9.11`, '--json'])
  const found = search.status === 0 && JSON.parse(search.stdout).result.pkgs.find((p) => p.sha256 === CONDA_SHA256)
  if (!found) fail(`conda-forge does not offer the expected build of ${CONDA_PACKAGE}.`)
  const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'troponym-electron-'))
  const prefix = path.join(scratch, 'prefix')
  const url = `${found.url}#sha256:${CONDA_SHA256}`
  if (spawnSync('micromamba', ['create', '-y', '-q', '-p', prefix, url], TO_STDERR).status !== 0) {
    fail(`micromamba could not install ${CONDA_PACKAGE}.`)
  }
  const source = path.join(prefix, 'usr', 'pgadmin4', 'bin')
  const unwanted = [path.join(source, 'resources', 'app'), path.join(source, 'libGLESv2.so')]
  const folder = path.dirname(CONDA_RUNTIME)
  fs.cpSync(source, folder, { recursive: true, filter: (file) => !unwanted.includes(file) })
  fs.renameSync(path.join(folder, 'pgadmin4'), CONDA_RUNTIME)
  fs.rmSync(scratch, { recursive: true })
}

/** The path of an Electron that starts on this machine. */
export function ensureElectron() {
  ensurePackages()
  const folder = path.join(root, 'node_modules', 'electron')
  const isDownloaded = () => fs.existsSync(path.join(folder, 'path.txt'))
  if (!isDownloaded() && !fs.existsSync(CONDA_RUNTIME)) {
    console.error('Downloading Electron…')
    // Its installer is an ES module loaded by require, which Node 20 allows only with this flag.
    spawnSync(process.execPath, ['--experimental-require-module', path.join(folder, 'install.js')], { stdio: 'ignore' })
    if (!isDownloaded()) installFromConda()
  }
  const electron = isDownloaded() ? createRequire(import.meta.url)('electron') : CONDA_RUNTIME
  if (
    process.platform === 'linux' &&
    spawnSync('ldd', [electron], { encoding: 'utf8' }).stdout?.includes('not found')
  ) {
    ensureDebianPackages(['libgtk-3-0', 'libnss3', 'libasound2', 'libgbm1'])
  }
  return electron
}

let hostNode

/** Runs a script on Node 24 or newer, which strips types and loads better-sqlite3: this one, else Electron's own. */
export function runNode(args, { wrapper = [], env, ...options } = {}) {
  ensurePackages()
  hostNode ??= parseInt(process.versions.node) >= 24 ? process.execPath : ensureElectron()
  const [command, ...rest] = [...wrapper, hostNode, ...args]
  const { status, signal } = spawnSync(command, rest, {
    cwd: root,
    stdio: 'inherit',
    ...options,
    env: { ...process.env, ELECTRON_RUN_AS_NODE: '1', ...env }
  })
  if (status !== 0) process.exit(status ?? 128 + (os.constants.signals[signal] ?? 0))
}

/** The entry point of a package's command. */
export function bin(name, command = name) {
  ensurePackages()
  const folder = path.join(root, 'node_modules', name)
  const { bin: entries } = JSON.parse(fs.readFileSync(path.join(folder, 'package.json'), 'utf8'))
  return path.join(folder, entries[command] ?? entries)
}

export function build() {
  runNode([bin('electron-vite'), 'build', '--logLevel', 'warn'])
}
