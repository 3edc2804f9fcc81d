import path from 'node:path'
import { defineConfig } from '@playwright/test'

process.env.TROPONYM_CACHE = path.join(import.meta.dirname, '.runtime', 'test-cache')
process.env.TROPONYM_CONFIG = path.join(import.meta.dirname, '.runtime', 'test-config')

export default defineConfig({
  projects: ['window', 'installed'].map((name) => ({ name, testDir: `test/${name}` })),
  workers: 1,
  timeout: 240_000,
  expect: { timeout: 20_000 },
  reporter: 'list',
  use: { actionTimeout: 20_000 }
})
