import { explained } from '../core/project/file.ts'
import type { Reply } from './contract.ts'

export class Cancelled extends Error {}

export async function replying(work: () => unknown): Promise<Reply> {
  try {
    return { result: await work() }
  } catch (error) {
    return { error: explained(error).message, isCancelled: error instanceof Cancelled }
  }
}

export function dispatch(table: object, method: string, context: unknown, args: unknown[]): unknown {
  if (!Object.hasOwn(table, method)) throw new Error(`There is no call "${method}".`)
  return (table as Record<string, (...all: unknown[]) => unknown>)[method]!(context, ...args)
}
