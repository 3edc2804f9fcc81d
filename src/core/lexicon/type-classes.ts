// Regular polysemy: a name has a dot object, the set of type classes that it can stand for.
import type { Entry, Lexicon } from './lexicon.ts'

/** Per language, each class's name and gloss. */
export const TYPE_CLASSES = new Map(
  Object.entries({
    location: { en: ['location', 'a place where one can be or go'], zh: ['地點', '可以前往或身處其中的場所、區域。'] },
    organization: {
      en: ['organization', 'an institution or body that acts and decides'],
      zh: ['組織', '能採取行動、做出決定的機構或團體。']
    },
    human: {
      en: ['people', 'the persons who belong to it or stand for it'],
      zh: ['人', '屬於它或代表它的成員、人物。']
    },
    producer: {
      en: ['producer', 'a business that makes or sells things'],
      zh: ['生產者', '生產或販售東西的公司、店家。']
    },
    product: {
      en: ['product', 'the goods that are made or sold under the name'],
      zh: ['產品', '以這個名稱生產或販售的商品。']
    },
    information: {
      en: ['information', 'the content that can be read, heard or watched'],
      zh: ['資訊', '可以閱讀、聆聽或觀賞的內容。']
    },
    physical: {
      en: ['physical object', 'a thing that can be touched or held'],
      zh: ['實體', '可以觸摸或拿在手上的物品。']
    },
    event: { en: ['event', 'an occasion that takes place at some time'], zh: ['事件', '在某個時間舉行或發生的活動。'] }
  })
)

/** It stands between a dot object's classes, in the place where a synset has its lexicographer file. */
export const DOT = ' · '

/** Empty for a word that is no such name. */
export function dotObjectOf(lexicon: Lexicon, entry: Entry): string {
  const file = lexicon.synset(lexicon.candidates(entry)[0]?.synset ?? '')?.file
  return file?.includes(DOT) ? file : ''
}
