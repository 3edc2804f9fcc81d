import fs from 'node:fs'
import path from 'node:path'
import { app, Menu, type MenuItemConstructorOptions } from 'electron'
import { preferences } from '../core/preferences.ts'
import { attempt, openProject, type Shell } from './projects.ts'
import { SHELL } from './services/shell.ts'

/** Damaged settings are reported by the page. */
function recentProjects(): string[] {
  try {
    return preferences().recent.filter((file) => fs.existsSync(file))
  } catch {
    return []
  }
}

export function setMenu(shell: Shell): void {
  const { emit, workers } = shell
  const isMac = process.platform === 'darwin'
  const entry = (label: string, work: () => unknown, key?: string): MenuItemConstructorOptions => ({
    // An ampersand would mark the next letter as a shortcut.
    label: label.replaceAll('&', '&&'),
    accelerator: key && `CommandOrControl+${key}`,
    click: () => void attempt(shell, work)
  })
  const chooseProject = async () => (await SHELL.choose(shell, 'file', 'Troponym project', ['troponym']))[0]!
  // Of a project that was deleted, only a backup is left to choose.
  async function chooseBackedUp(): Promise<string> {
    const [file] = await SHELL.choose(shell, 'file', 'A project, or one of its backups', ['troponym', 'backup'])
    return file!.endsWith('.backup') ? path.dirname(file!).replace(/-backups$/, '') : file!
  }
  const recent = recentProjects().map((file) => entry(file, () => openProject(shell, file)))
  app.setAboutPanelOptions({
    applicationName: 'Troponym',
    applicationVersion: app.getVersion(),
    copyright: 'MIT licence. WordNet 3.0 © 2006 Princeton University.'
  })
  Menu.setApplicationMenu(
    Menu.buildFromTemplate([
      ...(isMac ? [{ role: 'appMenu' as const }] : []),
      {
        label: '&File',
        submenu: [
          entry('New project…', () => emit({ kind: 'menu', choice: 'new' }), 'N'),
          entry('Open…', async () => openProject(shell, await chooseProject()), 'O'),
          { label: 'Open recent', enabled: recent.length > 0, submenu: recent },
          { type: 'separator' },
          entry('Backups…', async () => emit({ kind: 'backups', file: workers.file ?? (await chooseBackedUp()) })),
          entry('Settings…', () => emit({ kind: 'menu', choice: 'settings' }), ','),
          { type: 'separator' },
          { ...entry('Close project', () => openProject(shell, null), 'W'), enabled: workers.file !== null },
          ...(isMac ? [] : [{ role: 'quit' as const }])
        ]
      },
      { role: 'editMenu' },
      {
        label: '&View',
        submenu: [{ role: 'zoomIn' }, { role: 'zoomOut' }, { role: 'resetZoom' }, { role: 'togglefullscreen' }]
      },
      ...(isMac ? [{ role: 'windowMenu' as const }] : []),
      { role: 'help', submenu: [entry('Keys', () => emit({ kind: 'menu', choice: 'keys' })), { role: 'about' }] }
    ])
  )
}
