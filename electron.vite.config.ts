import react from '@vitejs/plugin-react'
import { defineConfig } from 'electron-vite'

export default defineConfig({
  main: {
    build: {
      rolldownOptions: { input: { index: 'src/main/index.ts', worker: 'src/main/worker.ts', cli: 'src/cli/index.ts' } }
    }
  },
  // A sandboxed preload must be CommonJS.
  preload: { build: { rolldownOptions: { output: { format: 'cjs' } } } },
  renderer: { plugins: [react()], build: { minify: true, chunkSizeWarningLimit: 1000 } }
})
