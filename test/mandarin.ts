// A small lexicon in Chinese Wordnet's layout, with sentences that were written for these tests.
import fs from 'node:fs'
import path from 'node:path'
import { scratch } from './support.ts'

const PEOPLE = ['他', '媽媽', '我的同學', '老師', '哥哥', '鄰居', '她', '小王']
const all = (...frames) => PEOPLE.flatMap((who) => frames.map((frame) => frame.replace('X', who)))
const sense = (lemma, cwn_id, pos, definition, examples, relations = {}) => ({
  lemma,
  zhuyin: '',
  cwn_id,
  pos,
  definition,
  examples,
  relations
})

export const [HIT, PHONE, PLAY, DOZEN, SPEND, FLOWER] = [
  '00000101',
  '00000102',
  '00000103',
  '00000201',
  '00000301',
  '00000401'
]

export const WORDS = [
  {
    打: [
      sense('打', HIT, 'VC', '用手或工具敲擊。', all('X生氣地<打>了壞人一拳。', 'X拿棍子<打>蛇。')),
      sense('打', PHONE, 'VC', '用電話聯絡別人。', all('X昨晚<打>電話給我。', 'X<打>手機問路。'), {
        hypernym: [['打', HIT]],
        varword: [['撥', '99999999']]
      }),
      sense('打', PLAY, 'nom,VC', '從事球類運動。', all('X週末常常<打>籃球。', 'X在公園<打>網球。')),
      sense('打', DOZEN, 'Nf', '十二個為一組的單位。', all('X買了一<打>雞蛋。'))
    ]
  },
  {
    '花 (ㄏㄨㄚ)': [
      sense('花 (ㄏㄨㄚ)', SPEND, 'VC', '用掉金錢或時間。', [...all('X<花>了很多錢。'), '這一句沒有標記。']),
      sense('花 (ㄏㄨㄚ)', FLOWER, 'Na', '植物美麗而有香味的部分。', [...all('X種的＜花＞開了。').join('\n')])
    ]
  }
]

export function cwnFolder(files = WORDS) {
  const folder = path.dirname(scratch('word_map.json', '{"打": 0}'))
  files.forEach((words, number) =>
    fs.writeFileSync(path.join(folder, `cwn_web_data_${number}.json`), JSON.stringify(words))
  )
  return folder
}

export const NAMES = [
  'Type,Word,wiki_cat,dot_obj,RP Class,Sentence,Annotator1,Annotator2,is_consistent',
  ...['冰島', '秘魯'].flatMap((name) => [
    ...all(`GPE,${name},,location*organization,location,X去年到<${name}>旅行。,,,True`),
    ...all(`GPE,${name},,location*organization,organization,X說<${name}>已經簽署了條約。,,,True`)
  ]),
  'GPE,冰島,,location*organization,X,這裡的<冰島>不知道指什麼。,,,False',
  'ORG,花,,organization*human,human,<花>全體起立。,,,True'
].join('\n')
