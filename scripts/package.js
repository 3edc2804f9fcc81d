// Builds the installer for this system into dist/.
import { spawnSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { bin, build, CONDA_RUNTIME, ensureElectron, fail, hasCommand, manifest, root } from './setup.js'

/** electron-builder's own Debian target needs a Ruby toolchain from GitHub, for what dpkg-deb does alone. */
function buildDeb() {
  const architecture = process.arch === 'x64' ? 'amd64' : process.arch
  const [tree, deb] = ['deb', `troponym_${manifest.version}_${architecture}.deb`].map((name) =>
    path.join(root, 'dist', name)
  )
  const place = (name) => {
    fs.mkdirSync(path.dirname(path.join(tree, name)), { recursive: true })
    return path.join(tree, name)
  }
  fs.rmSync(tree, { recursive: true, force: true })
  const unpacked = path.join(root, 'dist', process.arch === 'x64' ? 'linux-unpacked' : `linux-${process.arch}-unpacked`)
  fs.cpSync(unpacked, place('opt/Troponym'), { recursive: true, verbatimSymlinks: true })
  for (const [source, name] of Object.entries({
    'packaging/linux/troponym.desktop': 'usr/share/applications/troponym.desktop',
    'packaging/linux/troponym.xml': 'usr/share/mime/packages/troponym.xml',
    'resources/icon.png': 'usr/share/icons/hicolor/512x512/apps/troponym.png',
    LICENSE: 'usr/share/doc/troponym/copyright'
  }))
    fs.copyFileSync(path.join(root, source), place(name))
  fs.symlinkSync('/opt/Troponym/troponym-app', place('usr/bin/troponym-app'))
  const control = {
    Package: 'troponym',
    Version: manifest.version,
    Architecture: architecture,
    Maintainer: manifest.author,
    Section: 'science',
    Priority: 'optional',
    Depends: 'libgtk-3-0, libnss3, libasound2, libgbm1, shared-mime-info',
    Description: manifest.description
  }
  fs.writeFileSync(
    place('DEBIAN/control'),
    Object.entries(control)
      .map(([name, value]) => `${name}: ${value}\n`)
      .join('')
  )
  run('chmod', ['-R', 'u+w,go=rX', tree])
  // Where users may not make namespaces, as on Ubuntu 24.04, Chromium's sandbox needs its helper to run as root.
  fs.chmodSync(place('opt/Troponym/chrome-sandbox'), 0o4755)
  run('dpkg-deb', ['--root-owner-group', '-Zgzip', '-z4', '--build', tree, deb])
  fs.rmSync(tree, { recursive: true })
}

function run(command, args) {
  if (spawnSync(command, args, { cwd: root, stdio: 'inherit' }).status !== 0)
    fail(`${command} failed: see its message above.`)
}

const electron = ensureElectron()
build()
const runtime = path.dirname(electron)
const own = electron === CONDA_RUNTIME && [
  `-c.electronDist=${runtime}`,
  `-c.electronVersion=${fs.readFileSync(path.join(runtime, 'version'), 'utf8').trim()}`
]
run(process.execPath, [bin('electron-builder'), '--config', 'packaging/electron-builder.yml', ...(own || [])])
if (process.platform === 'linux' && hasCommand('dpkg-deb')) buildDeb()
