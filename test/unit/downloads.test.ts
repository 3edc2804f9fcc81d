import { hash } from 'node:crypto'
import { once } from 'node:events'
import fs from 'node:fs'
import http from 'node:http'
import path from 'node:path'
import { zipSync } from 'fflate'
import { afterAll, afterEach, beforeEach, expect, test, vi } from 'vitest'
import { download } from '../../src/core/download.ts'
import { sourceNamed } from '../../src/core/formats/sources.ts'
import { Job } from '../../src/core/job.ts'
import { hasCudaProvider, installCuda } from '../../src/core/nn/cuda.ts'
import { EncoderUnavailable, findModel } from '../../src/core/nn/hub.ts'
import { Project } from '../../src/core/project/project.ts'
import { Space } from '../../src/core/views/space.ts'
import { addSource, emptyProject, fixture, run, scratch } from '../support.ts'

let respond, requests
const server = http.createServer((request, response) => {
  requests.push(`${request.method} ${request.url} ${request.headers.range ?? ''}`.trim())
  respond(request, response)
})
await once(server.listen(0, '127.0.0.1'), 'listening')
const origin = `http://127.0.0.1:${server.address().port}`
const COMMIT = 'c'.repeat(40)

beforeEach(() => {
  requests = []
  for (const [name, value] of Object.entries({
    HF_ENDPOINT: origin,
    TROPONYM_CACHE: scratch('cache'),
    HF_HOME: scratch('hf')
  }))
    vi.stubEnv(name, value)
})
afterEach(() => vi.unstubAllEnvs())
afterAll(() => void server.close())

test('a download that broke off goes on where it stopped', async () => {
  const [bytes, file] = [Buffer.alloc(100_000, 'abc'), scratch('corpus.zip')]
  const wanted = { name: 'The corpus', url: `${origin}/corpus.zip`, checksum: hash('sha256', bytes) }
  respond = (_, response) =>
    response.writeHead(200, { 'content-length': bytes.length }).write(bytes.subarray(0, 40_000))
  const breaking = { progress: async (_, done) => done === 40_000 && server.closeAllConnections() }
  await expect(download(wanted, file, breaking)).rejects.toThrow('broke off')
  respond = (_, response) => response.writeHead(206).end(bytes.subarray(40_000))
  expect(fs.readFileSync(await download(wanted, file, new Job())).equals(bytes)).toBe(true)
  expect(requests.at(-1)).toBe('GET /corpus.zip bytes=40000-')
})

test('a download takes over what a killed process left, and not what a running one is writing', async () => {
  const file = scratch('corpus.zip')
  fs.writeFileSync(`${file}.${run(['--version']).pid}.part`, 'abc')
  fs.writeFileSync(`${file}.${process.ppid}.part`, 'xy')
  respond = (_, response) => response.writeHead(206).end('def')
  await download({ name: 'The corpus', url: origin, checksum: hash('sha256', 'abcdef') }, file, new Job())
  expect(fs.readdirSync(path.dirname(file))).toEqual(['corpus.zip', `corpus.zip.${process.ppid}.part`])
})

test('a download with the wrong checksum is not kept', async () => {
  const file = scratch('corpus.zip')
  respond = (_, response) => response.end('something else')
  await expect(
    download({ name: 'The corpus', url: origin, checksum: '0'.repeat(64) }, file, new Job())
  ).rejects.toThrow('does not match its checksum')
  expect(fs.readdirSync(path.dirname(file))).toEqual([])
})

test('a model is pinned to the commit of its first download, and then needs no network', async () => {
  respond = (request, response) => {
    const bytes = fs.readFileSync(fixture(`tiny-bert/${path.basename(request.url)}`))
    // Large files lie elsewhere and are known by their sha256, small ones by their git blob id.
    if (request.url.endsWith('.safetensors') && !request.url.startsWith('/storage')) {
      return response
        .writeHead(302, {
          location: `${origin}/storage/model.safetensors`,
          'x-linked-etag': `"${hash('sha256', bytes)}"`,
          'x-repo-commit': COMMIT
        })
        .end()
    }
    response
      .writeHead(200, {
        etag: `"${hash('sha1', Buffer.concat([Buffer.from(`blob ${bytes.length}\0`), bytes]))}"`,
        'x-repo-commit': COMMIT
      })
      .end(bytes)
  }
  const files = await findModel('lab/tiny', new Job())
  expect(files.source).toBe(`lab/tiny@${COMMIT}`)
  requests = []
  expect(await findModel('lab/tiny', new Job())).toEqual(files)
  expect(requests).toEqual([])
})

test("the hub's own token file and offline switch are followed", async () => {
  fs.mkdirSync(process.env.HF_HOME)
  fs.writeFileSync(path.join(process.env.HF_HOME, 'token'), 'made-up\n')
  vi.stubEnv('HF_TOKEN', '')
  respond = ({ headers }, response) => response.writeHead(headers.authorization === 'Bearer made-up' ? 404 : 401).end()
  await expect(findModel('lab/gated', new Job())).rejects.toThrow('HTTP 404')
  vi.stubEnv('HF_HUB_OFFLINE', '1')
  await expect(findModel('lab/gated', new Job())).rejects.toThrow('HF_HUB_OFFLINE')
  expect(requests).toHaveLength(1)
})

test("looking at a colleague's project downloads nothing", async () => {
  using project = Project.copyOf(fixture('format-2.troponym'))
  await expect(new Space(project).nearest(1)).rejects.toThrow('is not on this computer')
  expect(requests).toEqual([])
})

test('a model in the standard cache is used, and one that is gated or misnamed gets its cause', async () => {
  const repository = path.join(process.env.HF_HOME, 'hub', 'models--lab--cached')
  fs.cpSync(fixture('tiny-bert'), path.join(repository, 'snapshots', COMMIT), { recursive: true })
  expect((await findModel(`lab/cached@${COMMIT}`, new Job())).folder).toContain(repository)
  respond = (_, response) => response.writeHead(401).end()
  await expect(findModel('lab/gated', new Job())).rejects.toSatisfy(
    (error) => error instanceof EncoderUnavailable && error.message.includes('HF_TOKEN')
  )
  await expect(findModel('../../nowhere', new Job())).rejects.toThrow('neither a folder nor')
})

test('SemCor is found in NLTK_DATA', async () => {
  const folder = scratch('nltk_data')
  fs.cpSync(fixture('br-a99.xml'), path.join(folder, 'corpora/semcor/brown1/tagfiles/br-a99.xml'))
  vi.stubEnv('NLTK_DATA', folder)
  expect(await addSource(emptyProject(), sourceNamed('semcor'))).toMatchObject({ added: 4 })
})

test.runIf(process.platform === 'linux' && process.arch === 'x64')(
  'the CUDA provider goes beside a copy of the runtime, which then runs',
  async () => {
    const libraries = ['cuda', 'shared'].map((name) => [
      `runtimes/linux-x64/native/libonnxruntime_providers_${name}.so`,
      Buffer.from('no real library')
    ])
    respond = ({ url }, response) =>
      response.end(
        url === '/feed'
          ? JSON.stringify({ resources: [{ '@id': `${origin}/base/`, '@type': 'PackageBaseAddress/3.0.0' }] })
          : zipSync(Object.fromEntries(libraries))
      )
    expect(hasCudaProvider()).toBe(false)
    await installCuda(new Job(), `${origin}/feed`)
    expect(requests[1]).toMatch(/^GET \/base\/([a-z.]+)\/([\d.]+)\/\1\.\2\.nupkg$/)
    const { stdout, stderr } = run(['devices', '--json'], { env: { ...process.env, VK_ICD_FILENAMES: '' } })
    expect(stderr).toContain(process.env.TROPONYM_CACHE)
    expect(JSON.parse(stdout)).toEqual(
      expect.arrayContaining([
        expect.objectContaining({ provider: 'cuda', works: false }),
        expect.objectContaining({ provider: 'cpu', works: true })
      ])
    )
  }
)
