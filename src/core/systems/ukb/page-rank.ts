// Personalised PageRank on an undirected graph, for a few nodes at a time.

export const DAMPING = 0.85

/** Rank that has settled, and mass that has yet to spread, on the nodes that a push reached. */
export interface Pushed {
  nodes: Int32Array
  settled: Float32Array
  waiting: Float32Array
}

export class PageRank {
  /** Node n's neighbours are #neighbours from #starts[n] up to #starts[n + 1]. */
  readonly #starts: Int32Array
  readonly #neighbours: Int32Array
  readonly #settled: Float64Array
  readonly #waiting: Float64Array
  readonly #tolerance: number

  /** Mass stops spreading where it is below `tolerance` per edge. A node with no neighbour links to itself. */
  constructor(neighbours: readonly ReadonlySet<number>[], tolerance: number) {
    const lists = neighbours.map((own, node) => (own.size > 0 ? [...own] : [node]))
    let end = 0
    this.#starts = Int32Array.from([0, ...lists.map(({ length }) => (end += length))])
    this.#neighbours = Int32Array.from(lists.flat())
    this.#settled = new Float64Array(lists.length)
    this.#waiting = new Float64Array(lists.length)
    this.#tolerance = tolerance
  }

  /** Andersen, Chung and Lang's push. Its cost depends on the tolerance, and not on the graph's size. */
  push(seeds: Iterable<[node: number, mass: number]>): Pushed {
    const [settled, waiting, reached, queue] = [this.#settled, this.#waiting, [] as number[], [] as number[]]
    const give = (node: number, mass: number) => {
      const [before, limit] = [waiting[node]!, this.#tolerance * this.#degree(node)]
      if (before === 0 && settled[node] === 0) reached.push(node)
      if ((waiting[node]! += mass) >= limit && before < limit) queue.push(node)
    }
    for (const [node, mass] of seeds) give(node, mass)
    for (const node of queue) {
      const mass = waiting[node]!
      waiting[node] = 0
      settled[node]! += (1 - DAMPING) * mass
      const share = (DAMPING * mass) / this.#degree(node)
      for (let at = this.#starts[node]!; at < this.#starts[node + 1]!; at++) give(this.#neighbours[at]!, share)
    }
    const nodes = Int32Array.from(reached)
    const pushed = { nodes, settled: new Float32Array(nodes.length), waiting: new Float32Array(nodes.length) }
    nodes.forEach((node, at) => {
      pushed.settled[at] = settled[node]!
      pushed.waiting[at] = waiting[node]!
      settled[node] = waiting[node] = 0
    })
    return pushed
  }

  /**
   * The ranks of `targets` for the seeds of `from`. A walk is as likely backward as forward, so a push from each target
   * tells where the waiting mass would have gone, and the error is only the product of the two pushes' errors.
   */
  ranks(from: Pushed, targets: readonly (readonly [node: number, push: Pushed])[]): number[] {
    const [settled, waiting] = [this.#settled, this.#waiting]
    let left = 0
    from.nodes.forEach((node, at) => {
      settled[node] = from.settled[at]!
      left += waiting[node] = from.waiting[at]!
    })
    const ranks = targets.map(([target, back]) => {
      let [met, backLeft] = [0, 0]
      for (let at = 0; at < back.nodes.length; at++) {
        const node = back.nodes[at]!
        met += (waiting[node]! * (back.settled[at]! + (1 - DAMPING) * back.waiting[at]!)) / this.#degree(node)
        backLeft += back.waiting[at]!
      }
      // What has met nowhere is taken to end up evenly on all edges.
      return settled[target]! + this.#degree(target) * (met + (DAMPING * left * backLeft) / this.#neighbours.length)
    })
    for (const node of from.nodes) settled[node] = waiting[node] = 0
    return ranks
  }

  #degree(node: number): number {
    return this.#starts[node + 1]! - this.#starts[node]!
  }
}
