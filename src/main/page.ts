// The page shows strangers' text. It gets its own files and nothing else: no Node, network, permission or stored state.
import fs from 'node:fs/promises'
import path from 'node:path'
import { protocol, type Session, session } from 'electron'

const ORIGIN = 'app://troponym/'
export const PAGE = `${ORIGIN}index.html`
const FOLDER = path.join(import.meta.dirname, '..', 'renderer')
const TYPES: Record<string, string> = { '.html': 'text/html', '.js': 'text/javascript', '.css': 'text/css' }

export const isPage = (url: string): boolean => url.startsWith(ORIGIN)

/** Under file://, a page could read every file. It must be called before the app is ready. */
export function registerScheme(): void {
  protocol.registerSchemesAsPrivileged([{ scheme: 'app', privileges: { standard: true, secure: true } }])
}

async function serve({ url }: Request): Promise<Response> {
  const [, name, ending] = /^\/((?:assets\/)?[\w-]+(\.\w+))$/.exec(new URL(url).pathname) ?? []
  const bytes = name && (await fs.readFile(path.join(FOLDER, name)).catch(() => undefined))
  return bytes
    ? new Response(bytes, { headers: { 'content-type': TYPES[ending!]! } })
    : new Response(null, { status: 404 })
}

/** It lives in memory, so two apps can run side by side. */
export function pageSession(): Session {
  const own = session.fromPartition('page')
  own.protocol.handle('app', serve)
  own.protocol.handle('file', () => Response.error())
  own.setPermissionRequestHandler((_, __, grant) => grant(false))
  own.setPermissionCheckHandler(() => false)
  own.webRequest.onBeforeRequest(({ url }, answer) => answer({ cancel: !isPage(url) && !url.startsWith('blob:') }))
  // The spell checker would download its dictionaries.
  for (const one of [own, session.defaultSession]) one.setSpellCheckerLanguages([])
  return own
}
