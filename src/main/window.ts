import fs from 'node:fs'
import path from 'node:path'
import { BrowserWindow, nativeTheme, screen } from 'electron'
import { z } from 'zod'
import { writeWhole } from '../core/files.ts'
import { configFolder } from '../core/preferences.ts'
import { resource } from '../core/resources.ts'
import { PAGE, pageSession } from './page.ts'

const Place = z.object({
  bounds: z.object({ x: z.int(), y: z.int(), width: z.int(), height: z.int() }),
  isMaximized: z.boolean(),
  zoom: z.number().min(0.25).max(5)
})
const placeFile = () => path.join(configFolder(), 'window.json')

/** Where the window last stood, drawn onto the nearest screen in case its own has gone. */
function lastPlace(): z.infer<typeof Place> | undefined {
  try {
    const { bounds, ...rest } = Place.parse(JSON.parse(fs.readFileSync(placeFile(), 'utf8')))
    const area = screen.getDisplayMatching(bounds).workArea
    const [width, height] = [Math.min(bounds.width, area.width), Math.min(bounds.height, area.height)]
    const x = Math.max(area.x, Math.min(bounds.x, area.x + area.width - width))
    const y = Math.max(area.y, Math.min(bounds.y, area.y + area.height - height))
    return { ...rest, bounds: { x, y, width, height } }
  } catch {
    return undefined
  }
}

function rememberPlace(window: BrowserWindow): void {
  const [bounds, zoom] = [window.getNormalBounds(), window.webContents.getZoomFactor()]
  try {
    writeWhole(placeFile(), JSON.stringify({ bounds, isMaximized: window.isMaximized(), zoom }))
  } catch {
    // A full disk must not keep the window from closing.
  }
}

export function createWindow(): { window: BrowserWindow; loaded: Promise<void> } {
  const place = lastPlace()
  const window = new BrowserWindow({
    title: 'Troponym',
    icon: resource('icon.png'),
    ...(place?.bounds ?? { width: 1440, height: 900 }),
    minWidth: 1000,
    minHeight: 600,
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#16191d' : '#ffffff',
    webPreferences: {
      preload: path.join(import.meta.dirname, '..', 'preload', 'index.cjs'),
      session: pageSession(),
      zoomFactor: place?.zoom,
      sandbox: true,
      contextIsolation: true,
      spellcheck: false
    }
  })
  if (place?.isMaximized) window.maximize()
  window.on('close', () => rememberPlace(window))
  window.on('page-title-updated', (event) => event.preventDefault())
  const { webContents } = window
  webContents.on('will-frame-navigate', (event) => event.preventDefault())
  webContents.setWindowOpenHandler(() => ({ action: 'deny' }))
  webContents.on('render-process-gone', () => window.isDestroyed() || webContents.reload())
  return { window, loaded: window.loadURL(PAGE) }
}
