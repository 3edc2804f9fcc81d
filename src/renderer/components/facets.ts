import { useSummary } from '../app/project.ts'

/** The facets that have one value per item, with their names on screen. */
export function useFacets(): [facet: string, name: string][] {
  const { fields, hasNames } = useSummary()
  const own = fields.map((field): [string, string] => [`field:${field}`, field])
  return [
    ...(hasNames ? [['dot-object', 'dot object'] as [string, string]] : []),
    ['frequency', 'frequency of the sense'],
    ['senses', 'number of senses'],
    ['dataset', 'data set'],
    ['document', 'document'],
    ['split', 'split'],
    ['pos', 'part of speech'],
    ...own
  ]
}
