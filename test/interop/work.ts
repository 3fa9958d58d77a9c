// The work that is handed to the annotation tools, and what must be the same when it comes back.
import { succeed } from '../support/cli';

/** Ids that look like numbers or dates, characters of two UTF-16 units, and labels that XML must escape. */
export const REVIEWED = `%% document: note-1
✓ 😀 [Ada Byron](PER) left 👩‍👩‍👧 [New York](LOC).
✓ [𠮷田](PER) read [Sea Fog 🌫](WORK-OF-ART) at [Nord  Rail](R&D).
%% document: 007
✓ Nothing happened.
%% document: 2024-03-01
✓   [李](PER)去了[南京市](地点)[长江大桥](地点)。
%% document: 笔记/😀
✓ [Omar](PER) wrote "<b>" to [Eva](PER)
`;

export const UNFINISHED = `%% document: waiting
Nobody has read 😀 this.
`;

/** Numbers as ids, one of them too long for a double, and fields that only one record has. */
export const NUMBERED = `{"id":41,"text":"😀 Ada left.","spans":[{"start":2,"end":5,"label":"PER"}],"ward":"B","bed":4}
{"id":9007199254740993,"text":"Oslo is calm.","spans":[{"start":0,"end":4,"label":"LOC"}]}
`;

/** The ids, text, labels and review marks of a file, without what each tool adds to a record. */
export function workIn(path) {
  return succeed(['convert', path, '--to', 'tags', '--include-unreviewed'])
    .split('\n')
    .filter((line) => line !== '' && !line.startsWith('%% data:'));
}
