/** Input past these is refused. Each lies well above what real corpora need; docs/formats.md lists them. */
export const LIMITS = {
  /** Of a file that is read whole or unpacked, in bytes. */
  fileBytes: 500e6,
  lineCharacters: 2e6,
  sentenceCharacters: 100e3,
  nesting: 64,
  itemsPerImport: 3e6
}
