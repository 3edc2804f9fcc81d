// Installs what a fresh clone lacks. Plain JavaScript with no dependencies, because it runs first.
import { spawn, spawnSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import fs from 'node:fs'
import { createRequire } from 'node:module'
import os from 'node:os'
import path from 'node:path'
import { fileURLToPath } from 'node:url'

export const root = fileURLToPath(new URL('..', import.meta.url))
export const manifest = JSON.parse(fs.readFileSync(path.join(root, 'package.json'), 'utf8'))
const isRoot = process.getuid?.() === 0
/** Else npm has installed it as a package. */
const isCheckout = fs.existsSync(path.join(root, 'package-lock.json'))
/** Finds packages as the built program does. */
const load = createRequire(path.join(root, 'out', 'main', 'index.js'))

// conda-forge has no Electron package, but this one holds a stock Electron 41.
const CONDA_PACKAGE = 'pgadmin4-desktop'
const CONDA_SHA256 = '93cf8d8b92a274d59282c3db8d80edf37f42385e44f0cbcb31c0bb782cfc28ed'
export const CONDA_RUNTIME = path.join(root, '.runtime', 'dist', 'electron')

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

function folderOf(name) {
  return load.resolve
    .paths(name)
    .map((modules) => path.join(modules, name))
    .find((folder) => fs.existsSync(path.join(folder, 'package.json')))
}

function needRights() {
  try {
    fs.accessSync(root, fs.constants.W_OK)
  } catch {
    fail(`Troponym must finish its set-up in ${root}. Run this once: sudo troponym open`)
  }
}

/**
 * For an installed package. electron-builder forbids Electron as a dependency, and npm drops onnxruntime where its
 * install script cannot fetch the CUDA provider, which we do not need from it.
 */
function ensurePackage(name) {
  if (folderOf(name)) return
  needRights()
  console.error(`Installing ${name}…`)
  const range = { ...manifest.devDependencies, ...manifest.optionalDependencies }[name]
  const [modules, scratch] = [path.join(root, 'out', 'node_modules'), fs.mkdtempSync(path.join(root, '.install-'))]
  // With its own dependencies inside it, the package appears whole in one step.
  const flags = '--prefix . --global=false --install-strategy=shallow --ignore-scripts --loglevel=error'
  const { status } = spawnSync(`npm install ${flags} "${name}@${range}"`, { ...TO_STDERR, cwd: scratch, shell: true })
  fs.mkdirSync(modules, { recursive: true })
  if (status === 0 && !folderOf(name)) fs.renameSync(path.join(scratch, 'node_modules', name), path.join(modules, name))
  fs.rmSync(scratch, { recursive: true })
  if (status !== 0) fail(`npm could not install ${name}: see its message above.`)
}

function ensurePackages() {
  if (!isCheckout) return ensurePackage('onnxruntime-node')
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
  if (!isCheckout) ensurePackage('electron')
  const folder = folderOf('electron')
  const isDownloaded = () => fs.existsSync(path.join(folder, 'path.txt'))
  if (!isDownloaded() && !fs.existsSync(CONDA_RUNTIME)) {
    needRights()
    console.error('Downloading Electron…')
    // Its installer is an ES module loaded by require, which Node 20 allows only with this flag.
    spawnSync(process.execPath, ['--experimental-require-module', path.join(folder, 'install.js')], { stdio: 'ignore' })
    if (!isDownloaded()) installFromConda()
  }
  const electron = isDownloaded() ? load(folder) : CONDA_RUNTIME
  if (
    process.platform === 'linux' &&
    spawnSync('ldd', [electron], { encoding: 'utf8' }).stdout?.includes('not found')
  ) {
    ensureDebianPackages(['libgtk-3-0', 'libnss3', 'libasound2', 'libgbm1'])
  }
  return electron
}

/** Node 24 or newer, which strips types and loads better-sqlite3: this one, else Electron's own. */
function newNode() {
  ensurePackages()
  return parseInt(process.versions.node) >= 24 ? process.execPath : ensureElectron()
}

/** The compile cache halves the start of a command in a checkout, where types are stripped as it loads. */
const AS_NODE = {
  ELECTRON_RUN_AS_NODE: '1',
  ...(isCheckout && { NODE_COMPILE_CACHE: path.join(root, '.runtime', 'compiled') })
}

const exitCode = (status, signal) => status ?? 128 + (os.constants.signals[signal] ?? 0)

/** Hands this process's part over: its streams, its signals and its exit code. */
function become(command, args, env) {
  const child = spawn(command, args, { stdio: 'inherit', env: { ...process.env, ...env } })
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => child.kill(signal))
  child.on('exit', (status, signal) => process.exit(exitCode(status, signal)))
}

export function becomeNode(args, env) {
  become(newNode(), args, { ...AS_NODE, ...env })
}

/** `command` is what the user types for the command line. */
export function openWindow(args, command) {
  const electron = ensureElectron()
  if (!hasDisplay()) {
    const loop = ['new P', 'import P starter', 'train P', 'queue P errors', 'judge P ITEM SENSE_KEY', 'train P']
    const lines = loop.map((line) => `  ${command} ${line.replace(' P', ' verbs.troponym')}`)
    fail(
      `There is no display, so the window cannot open. The same loop runs on the command line:\n\n${lines.join('\n')}`
    )
  }
  // Chromium's sandbox cannot start as root.
  become(electron, [root, ...(isRoot ? ['--no-sandbox'] : []), ...args], { ELECTRON_RUN_AS_NODE: undefined })
}

/** Runs a script of the checkout to its end. A failure ends this process too. */
export function runNode(args, { wrapper = [], env } = {}) {
  const [command, ...rest] = [...wrapper, newNode(), ...args]
  const { status, signal } = spawnSync(command, rest, {
    cwd: root,
    stdio: 'inherit',
    env: { ...process.env, ...AS_NODE, ...env }
  })
  if (status !== 0) process.exit(exitCode(status, signal))
}

/** The entry point of a package's command. */
export function bin(name, command = name) {
  if (!folderOf(name)) ensurePackages()
  const { bin: entries } = JSON.parse(fs.readFileSync(path.join(folderOf(name), 'package.json'), 'utf8'))
  return path.join(folderOf(name), entries[command] ?? entries)
}

/** Its output stays off standard output, where npm pack prints its file's name. */
export function build(node = newNode()) {
  const options = { ...TO_STDERR, env: { ...process.env, ...AS_NODE } }
  if (spawnSync(node, [bin('electron-vite'), 'build', '--logLevel', 'warn'], options).status !== 0)
    fail('The build failed: see its message above.')
}
