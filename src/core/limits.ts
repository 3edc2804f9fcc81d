/** Input past these is refused. Each lies well above what real corpora need; docs/formats.md lists them. */
export const LIMITS = {
  /** Of a file that is read whole or unpacked, in bytes. */
  fileBytes: 500e6,
  /** Of a file that is one JSON value, which takes many times its size in memory. */
  jsonBytes: 50e6,
  /** A workbook's rows times its columns, since it is read as a full grid. */
  cells: 50e6,
  columns: 2000,
  /** Inside one sentence, entry or row of an XML file. */
  elements: 200e3,
  lineCharacters: 2e6,
  sentenceCharacters: 100e3,
  nesting: 64,
  itemsPerImport: 3e6
}
