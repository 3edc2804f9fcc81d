import { app, ipcMain, Menu } from 'electron'
import { configFolder } from '../core/preferences.ts'
import type { AppEvent, Reply, Service } from './contract.ts'
import { dispatch, replying } from './dispatch.ts'
import { SHELL, type Shell } from './services/shell.ts'
import { createWindow } from './window.ts'
import { Workers } from './workers.ts'

app.setPath('userData', configFolder())

function menuFor(attempt: (work: (shell: Shell) => unknown) => void): Menu {
  const open = async (shell: Shell) =>
    SHELL.openProject(shell, (await SHELL.choose(shell, 'file', 'Troponym project', ['troponym']))[0]!)
  return Menu.buildFromTemplate([
    ...(process.platform === 'darwin' ? [{ role: 'appMenu' as const }] : []),
    {
      label: 'File',
      submenu: [
        { label: 'Open…', accelerator: 'CommandOrControl+O', click: () => attempt(open) },
        { label: 'Close project', click: () => attempt((shell) => SHELL.openProject(shell, null)) },
        { role: 'quit' }
      ]
    },
    { role: 'editMenu' },
    {
      label: 'View',
      submenu: [{ role: 'zoomIn' }, { role: 'zoomOut' }, { role: 'resetZoom' }, { role: 'togglefullscreen' }]
    }
  ])
}

void app.whenReady().then(() => {
  const window = createWindow()
  const emit = (event: AppEvent) => void (window.isDestroyed() || window.webContents.send('event', event))
  const shell: Shell = { window, emit, workers: new Workers(emit) }
  const attempt = async (work: (shell: Shell) => unknown) => {
    const reply = await replying(() => work(shell))
    if ('error' in reply && !reply.isCancelled) emit({ kind: 'failure', message: reply.error })
  }
  Menu.setApplicationMenu(menuFor(attempt))

  ipcMain.handle('call', async ({ senderFrame }, service: Service, method: string, args: unknown[]): Promise<Reply> => {
    if (senderFrame !== window.webContents.mainFrame) throw new Error('Only the window may call.')
    if (service === 'shell') return replying(() => dispatch(SHELL, method, shell, args))
    const passed = await replying(() => shell.workers.call(service, method, args))
    return 'result' in passed ? (passed.result as Reply) : passed
  })

  const file = process.argv.find((argument) => argument.endsWith('.troponym'))
  if (file) window.webContents.once('did-finish-load', () => attempt(() => SHELL.openProject(shell, file)))

  app.on('window-all-closed', () => app.quit())
  app.once('will-quit', (event) => {
    event.preventDefault()
    void shell.workers.closeProject().finally(() => app.exit())
  })
})
