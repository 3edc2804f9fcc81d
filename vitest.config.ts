import path from 'node:path'
import { defineConfig } from 'vitest/config'

const scratch = path.join(import.meta.dirname, '.runtime')

process.env.TROPONYM_CACHE = path.join(scratch, 'test-cache')

export default defineConfig({
  test: {
    include: ['test/unit/*.test.ts'],
    // Two files at a time with a thread each are quicker than one with two, since much of the time goes to starting commands.
    maxWorkers: 2,
    globalSetup: 'test/download-models.ts',
    isolate: false,
    testTimeout: 300_000,
    hookTimeout: 300_000,
    env: {
      TROPONYM_THREADS: '1',
      TROPONYM_CONFIG: path.join(scratch, 'test-config'),
      // WebGPU runs on Electron's software renderer.
      VK_ICD_FILENAMES: path.join(path.dirname(process.env.TROPONYM_ELECTRON ?? ''), 'vk_swiftshader_icd.json')
    }
  }
})
