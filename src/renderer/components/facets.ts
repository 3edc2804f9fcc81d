import { useSummary } from '../app/project.ts'

/** The facets that have one value per item, with their names on screen. */
export function useFacets(): [facet: string, name: string][] {
  const own = useSummary().fields.map((field): [string, string] => [`field:${field}`, field])
  return [
    ['frequency', 'frequency of the sense'],
    ['senses', 'number of senses'],
    ['dataset', 'data set'],
    ['document', 'document'],
    ['split', 'split'],
    ['pos', 'part of speech'],
    ...own
  ]
}
