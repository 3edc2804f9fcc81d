// Puts the device check into a folder that runs with `node device.js` on a machine like this one that has only Node 24.
//   npm run node -- bench/pack-device.ts FOLDER
import fs from 'node:fs'
import path from 'node:path'
import { build } from 'vite'

const folder = path.resolve(process.argv[2] ?? 'device-check')
const packages = path.join(import.meta.dirname, '..', 'node_modules')

await build({
  configFile: false,
  logLevel: 'warn',
  ssr: { noExternal: true },
  build: { ssr: path.join(import.meta.dirname, 'device.ts'), outDir: folder, emptyOutDir: false }
})
fs.writeFileSync(path.join(folder, 'package.json'), '{ "type": "module" }\n')
const [binding] = fs.readdirSync(path.join(packages, 'onnxruntime-node', 'bin'))
const parts = [
  'common/package.json',
  'common/dist/cjs',
  'node/package.json',
  'node/dist',
  `node/bin/${binding}/${process.platform}/${process.arch}`
]
for (const part of parts.map((name) => `onnxruntime-${name}`))
  fs.cpSync(path.join(packages, part), path.join(folder, 'node_modules', part), { recursive: true })
