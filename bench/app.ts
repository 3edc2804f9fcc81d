// Starts the built app under Playwright, for the window's tests and benchmarks.
import path from 'node:path'
import { _electron } from '@playwright/test'

const ROOT = path.join(import.meta.dirname, '..')

/** `config` is the folder for the settings and for new example projects. */
export async function launch(config: string, project?: string, extraEnv: Record<string, string> = {}) {
  const { ELECTRON_RUN_AS_NODE: _, ...inherited } = process.env
  const app = await _electron.launch({
    executablePath: process.env.TROPONYM_ELECTRON,
    args: [ROOT, ...(project ? [project] : [])],
    env: { ...(inherited as Record<string, string>), TROPONYM_CONFIG: config, ...extraEnv }
  })
  const page = await app.firstWindow()
  await app.evaluate((electron, folder) => {
    electron.app.setPath('documents', folder)
    // A job that is still running may be stopped.
    electron.dialog.showMessageBoxSync = () => 1
  }, config)
  return {
    app,
    page,
    resize: (width: number, height: number) =>
      app.evaluate(
        ({ BrowserWindow }, size) => BrowserWindow.getAllWindows()[0]!.setContentSize(size.width, size.height),
        { width, height }
      ),
    /** The system's file dialogs are out of Playwright's reach, so they answer with these paths from now on. */
    answerDialogs: (...files: string[]) =>
      app.evaluate(({ dialog }, filePaths) => {
        dialog.showOpenDialog = async () => ({ canceled: false, filePaths })
        dialog.showSaveDialog = async () => ({ canceled: false, filePath: filePaths[0]! })
      }, files),
    open: (screen: string) =>
      page.getByRole('navigation', { name: 'Screens' }).getByRole('button', { name: screen }).click(),
    tab: (name: string) =>
      page
        .getByRole('navigation', { name: /^Views of/ })
        .getByRole('button', { name })
        .click(),
    /** Waits until no view is loading. */
    settled: () =>
      page.evaluate(async () => {
        do await new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)))
        while (!document.querySelector('header') || document.querySelector('[aria-busy=true]'))
      })
  }
}
