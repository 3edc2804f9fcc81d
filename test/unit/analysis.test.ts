import { describe, expect, test } from 'vitest'
import { cohenKappa, fleissKappa, krippendorffAlpha, rawAgreement } from '../../src/core/analysis/agreement.ts'
import { calibrationOf, scoreOf } from '../../src/core/analysis/scores.ts'
import { pairedTest, ratioInterval, shareInterval } from '../../src/core/analysis/statistics.ts'
import { tsne } from '../../src/core/analysis/tsne.ts'
import { seeded } from '../../src/core/random.ts'

describe('agreement', () => {
  const TABLE = 'aaa aab bbb abc ccc bba aaa ccb bbb aca aaa cbc'.split(' ').map((unit) => [...unit])

  // The values are those of statsmodels, krippendorff and scikit-learn on this table.
  test('matches the reference libraries', () => {
    expect(fleissKappa(TABLE)).toBeCloseTo(0.4468085106382978, 8)
    expect(krippendorffAlpha(TABLE)).toBeCloseTo(0.4621749408983451, 8)
    expect(cohenKappa(TABLE.map((unit) => unit.slice(0, 2)))).toBeCloseTo(0.625, 8)
    expect(krippendorffAlpha(TABLE.with(1, ['a', 'a']).with(3, ['b', 'c']).with(6, ['a', 'a']))).toBeCloseTo(
      0.5543175487465182,
      8
    )
  })

  test('is undefined where only one category was used', () => {
    expect([rawAgreement, fleissKappa, krippendorffAlpha].map((measure) => measure([['a', 'a']]))).toEqual([
      1,
      NaN,
      NaN
    ])
  })
})

describe('intervals and tests', () => {
  const marks = (isRight) =>
    Array.from({ length: 1000 }, (_, index) => ({
      document: index % 20,
      isAnswered: true,
      credit: Number(isRight(index)),
      baseline: 0
    }))
  const width = ({ interval: [low, high] }) => high - low

  test('errors that cluster in documents widen the interval', () => {
    expect(width(scoreOf(marks((index) => index % 20 < 14)))).toBeGreaterThan(
      4 * width(scoreOf(marks((index) => index < 700)))
    )
  })

  test('the quick interval for many documents agrees with resampling', () => {
    const random = seeded('documents')
    const documents = Array.from({ length: 1501 }, () => [Math.floor(4 * random()), 3])
    expect(ratioInterval(documents)).toEqual(ratioInterval(documents.slice(1)).map((bound) => expect.closeTo(bound, 2)))
  })

  test("Wilson's interval is that of statsmodels", () =>
    expect(shareInterval(8, 10)).toEqual([expect.closeTo(0.4902, 3), expect.closeTo(0.9433, 3)]))

  test('six documents that all gain have the exact p of 2 in 64', () => {
    expect(pairedTest([1, 2, 1, 3, 1, 1, 0])).toBeCloseTo(2 / 64, 2)
    expect(pairedTest([1, -1, 2, -2])).toBe(1)
  })

  test('calibration gives the gap between sure and right', () => {
    expect(calibrationOf([1, 1, 0, 0].map((credit) => ({ probability: 0.8, credit })))).toEqual({
      bins: [{ bin: 8, items: 4, sure: 80, right: 50 }],
      error: 30
    })
  })
})

test('t-SNE keeps clusters apart, and the same seed gives the same map', () => {
  const random = seeded('points')
  const points = Array.from({ length: 90 }, (_, index) =>
    [0, 1, 2, 3].map((axis) => 0.3 * random() + Number(axis === index % 3))
  )
  const distances = points.map((a) =>
    Float32Array.from(points, (b) => a.reduce((sum, value, axis) => sum + (value - b[axis]) ** 2, 0))
  )
  const map = tsne(distances, 1)
  const apart = (i, j) => (i === j ? Infinity : Math.hypot(map[2 * i] - map[2 * j], map[2 * i + 1] - map[2 * j + 1]))
  const nearest = points.map((_, i) =>
    [...points.keys()].reduce((best, j) => (apart(i, j) < apart(i, best) ? j : best))
  )
  expect(nearest.filter((j, i) => j % 3 !== i % 3)).toEqual([])
  expect(tsne(distances, 1)).toEqual(map)
  expect(tsne(distances, 2)).not.toEqual(map)
})
