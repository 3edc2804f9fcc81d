-- A Troponym project. PRAGMA user_version holds the format version, and PRAGMA application_id marks the file as ours.
-- A sense is named by its id as text, whatever the lexicon. Lists and objects are JSON. Spans count code points.

CREATE TABLE settings (
  name TEXT PRIMARY KEY,
  value TEXT NOT NULL
) STRICT;

-- The user's own lexicon, or the senses that they added to WordNet.

CREATE TABLE synsets (
  id TEXT PRIMARY KEY,
  pos TEXT NOT NULL,
  lemmas TEXT NOT NULL,
  definition TEXT NOT NULL,
  examples TEXT NOT NULL,
  file TEXT
) STRICT;

CREATE TABLE senses (
  id TEXT PRIMARY KEY,
  lemma TEXT NOT NULL,
  pos TEXT NOT NULL,
  number INTEGER NOT NULL,
  synset TEXT NOT NULL REFERENCES synsets,
  frames TEXT NOT NULL,
  is_added INTEGER NOT NULL DEFAULT 0,
  UNIQUE (lemma, pos, number)
) STRICT;

CREATE TABLE relations (
  source TEXT NOT NULL,
  type TEXT NOT NULL,
  target TEXT NOT NULL,
  lemmas TEXT -- [from, to], for a relation between two words
) STRICT;
CREATE INDEX relations_by_source ON relations (source);

CREATE TABLE forms (
  form TEXT NOT NULL,
  pos TEXT NOT NULL,
  lemma TEXT NOT NULL,
  PRIMARY KEY (form, pos, lemma)
) STRICT, WITHOUT ROWID;

-- The corpus. Rows are only ever added, and their order is that of the sources.

CREATE TABLE documents (
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL UNIQUE,
  dataset TEXT NOT NULL,
  split TEXT NOT NULL CHECK (split IN ('train', 'dev', 'test'))
) STRICT;

CREATE TABLE sentences (
  id INTEGER PRIMARY KEY,
  document INTEGER NOT NULL REFERENCES documents,
  text TEXT NOT NULL,
  key INTEGER NOT NULL -- equal for identical sentences
) STRICT;
CREATE INDEX sentences_by_document ON sentences (document);

CREATE TABLE items (
  row INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  sentence INTEGER NOT NULL REFERENCES sentences,
  spans TEXT NOT NULL, -- as imported, like the lemma; the log holds any change
  lemma TEXT NOT NULL,
  pos TEXT NOT NULL,
  gold TEXT NOT NULL, -- with any senses that the lexicon lacks
  meta TEXT NOT NULL,
  place TEXT NOT NULL -- where it stood in its source
) STRICT;
CREATE INDEX items_by_sentence ON items (sentence);

-- What annotators did. An action is one key press or command, and is what undo takes back.

CREATE TABLE actions (
  id INTEGER PRIMARY KEY,
  kind TEXT NOT NULL CHECK (kind IN ('edit', 'undo', 'redo', 'merge', 'unmerge')),
  annotator TEXT NOT NULL,
  time TEXT NOT NULL,
  source TEXT, -- the file that a merge came from
  reverses INTEGER UNIQUE REFERENCES actions
) STRICT;

CREATE TABLE log (
  position INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE, -- a UUID
  supersedes TEXT, -- an entry's id; that entry may be on another computer
  action INTEGER NOT NULL REFERENCES actions,
  item INTEGER NOT NULL REFERENCES items,
  annotator TEXT NOT NULL,
  time TEXT NOT NULL,
  change TEXT NOT NULL -- a Change of types.ts
) STRICT;
CREATE INDEX log_by_item ON log (item);
CREATE INDEX log_by_action ON log (action);

CREATE TRIGGER log_is_never_updated BEFORE UPDATE ON log BEGIN SELECT RAISE(ABORT, 'The log is append-only.'); END;
CREATE TRIGGER log_is_never_deleted BEFORE DELETE ON log BEGIN SELECT RAISE(ABORT, 'The log is append-only.'); END;

-- A note that waits for its judgement.
CREATE TABLE drafts (
  item INTEGER NOT NULL REFERENCES items,
  annotator TEXT NOT NULL,
  note TEXT NOT NULL,
  PRIMARY KEY (item, annotator)
) STRICT;

CREATE TABLE sense_notes (
  sense TEXT PRIMARY KEY,
  note TEXT NOT NULL
) STRICT;

-- A group is named by one of its senses.
CREATE TABLE sense_groups (
  sense TEXT PRIMARY KEY,
  head TEXT NOT NULL
) STRICT;

CREATE TABLE snapshots (
  name TEXT PRIMARY KEY,
  time TEXT NOT NULL,
  moment TEXT NOT NULL, -- a Moment of items.ts
  round INTEGER -- the one that was active
) STRICT;

CREATE TABLE audits (
  id INTEGER PRIMARY KEY,
  time TEXT NOT NULL,
  kind TEXT NOT NULL CHECK (kind IN ('untagged', 'gold')),
  seed INTEGER NOT NULL,
  population INTEGER NOT NULL,
  items TEXT NOT NULL -- rows, in the order of drawing
) STRICT;

-- A full training, from which any number of retrainings start.
CREATE TABLE trainings (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  recipe TEXT NOT NULL, -- a Recipe of trainings.ts
  learned BLOB NOT NULL -- float64 triples: item, fold, fingerprint of its target and tag
) STRICT;

-- Part 0 to 2 leave out that fold, and part 3 learned from all. Large weights lie in the folder beside the project.
CREATE TABLE models (
  training INTEGER NOT NULL REFERENCES trainings ON DELETE CASCADE,
  part INTEGER NOT NULL,
  sha256 TEXT NOT NULL,
  bytes BLOB,
  PRIMARY KEY (training, part)
) STRICT;

CREATE TABLE rounds (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  training INTEGER REFERENCES trainings, -- null for another system's answers
  details TEXT NOT NULL -- a Round of rounds.ts
) STRICT;

-- One lemma's predictions. Rounds share them for as long as that lemma's tags stay.
CREATE TABLE predictions (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  training INTEGER,
  fingerprint INTEGER, -- of all that went into them
  lemma TEXT NOT NULL,
  pos TEXT NOT NULL,
  senses TEXT NOT NULL,
  items BLOB NOT NULL, -- int32 rows
  probabilities BLOB NOT NULL -- float32 [items, senses]
) STRICT;
CREATE INDEX predictions_by_training ON predictions (training, fingerprint);

CREATE TABLE round_predictions (
  round INTEGER NOT NULL REFERENCES rounds ON DELETE CASCADE,
  predictions INTEGER NOT NULL,
  PRIMARY KEY (round, predictions)
) STRICT, WITHOUT ROWID;

CREATE TRIGGER rounds_never_change BEFORE UPDATE ON rounds BEGIN SELECT RAISE(ABORT, 'A finished round never changes.'); END;
