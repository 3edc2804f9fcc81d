import path from 'node:path'
import { defineConfig } from 'vitest/config'

const scratch = path.join(import.meta.dirname, '.runtime')

export default defineConfig({
  test: {
    include: ['test/unit/*.test.ts'],
    // The models take both cores, and the files share one cache.
    fileParallelism: false,
    isolate: false,
    testTimeout: 300_000,
    hookTimeout: 300_000,
    env: {
      TROPONYM_CACHE: path.join(scratch, 'test-cache'),
      TROPONYM_CONFIG: path.join(scratch, 'test-config'),
      // WebGPU runs on Electron's software renderer.
      VK_ICD_FILENAMES: path.join(path.dirname(process.env.TROPONYM_ELECTRON ?? ''), 'vk_swiftshader_icd.json')
    }
  }
})
