import { fileURLToPath } from 'node:url'

/** The path of a file that ships with the program. */
export const resource = (name: string): string => fileURLToPath(import.meta.resolve(`#resources/${name}`))
