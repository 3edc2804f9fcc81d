import path from 'node:path'
import { BrowserWindow, nativeTheme, session } from 'electron'

const PAGE_FOLDER = path.join(import.meta.dirname, '..', 'renderer')

/** The page shows strangers' text. It gets no Node, no network, no permission and no other page. */
export function createWindow(): BrowserWindow {
  session.defaultSession.setPermissionRequestHandler((_, __, grant) => grant(false))
  // The spell checker would download its dictionaries.
  session.defaultSession.setSpellCheckerLanguages([])
  const window = new BrowserWindow({
    title: 'Troponym',
    width: 1440,
    height: 900,
    minWidth: 1000,
    minHeight: 600,
    autoHideMenuBar: true,
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#16191d' : '#ffffff',
    webPreferences: {
      preload: path.join(import.meta.dirname, '..', 'preload', 'index.cjs'),
      sandbox: true,
      contextIsolation: true,
      spellcheck: false
    }
  })
  window.on('page-title-updated', (event) => event.preventDefault())
  window.webContents.on('will-navigate', (event) => event.preventDefault())
  window.webContents.setWindowOpenHandler(() => ({ action: 'deny' }))
  void window.loadFile(path.join(PAGE_FOLDER, 'index.html'))
  return window
}
