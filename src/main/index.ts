import { fileURLToPath } from 'node:url'
import { app, ipcMain } from 'electron'
import { configFolder } from '../core/preferences.ts'
import type { AppEvent, Reply, Service } from './contract.ts'
import { dispatch, relaying, replying } from './dispatch.ts'
import { setMenu } from './menu.ts'
import { isPage, registerScheme } from './page.ts'
import { attempt, mayStopJobs, openProject, type Shell } from './projects.ts'
import { SHELL } from './services/shell.ts'
import { createWindow } from './window.ts'
import { Workers } from './workers.ts'

app.setPath('userData', configFolder())
registerScheme()

async function start(): Promise<Shell> {
  await app.whenReady()
  const { window, loaded } = createWindow()
  function emit(event: AppEvent): void {
    if (window.isDestroyed()) return
    window.webContents.send('event', event)
    if (event.kind === 'project') setMenu(shell)
  }
  const shell: Shell = { window, emit, workers: new Workers(emit) }
  setMenu(shell)

  ipcMain.handle('call', async ({ senderFrame }, service: Service, method: string, args: unknown[]): Promise<Reply> => {
    if (senderFrame !== window.webContents.mainFrame || !isPage(senderFrame.url))
      throw new Error('Only the window may call.')
    if (service === 'shell') return replying(() => dispatch(SHELL, method, shell, args))
    return relaying(() => shell.workers.call(service, method, args))
  })

  window.on('close', (event) => mayStopJobs(shell) || event.preventDefault())
  app.on('window-all-closed', () => app.quit())
  app.once('will-quit', (event) => {
    event.preventDefault()
    void shell.workers.closeProject().finally(() => app.exit())
  })
  await loaded
  return shell
}

const started = start()
const open = (file: string) => void started.then((shell) => attempt(shell, () => openProject(shell, file)))

// macOS names a file that was double-clicked in an event, perhaps before the app is ready. Elsewhere each starts an app of its own.
app.on('open-file', (event, file) => {
  event.preventDefault()
  open(file)
})
const given = process.argv.findLast((argument) => /\.troponym$/i.test(argument))
if (given) open(given.startsWith('file://') ? fileURLToPath(given) : given)
