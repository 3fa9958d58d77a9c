// Whether another model's guesses and the project's model need fewer fixes together than either does alone.
import { opinionLines } from '../../server/src/corpus/running/opinions';
import { namedOf } from '../../server/src/corpus/sentence';
import { Client, at } from '../support/lsp-client';
import { mistakes, readGold } from './fixes';
import { simulateGuesses } from './simulated-guesses';
import { report } from './tools';

/** The weights in trust.ts were chosen on sentences 800 to 1,500 of these. */
const CORPORA = ['wikigold/wikigold.conll.txt', 'wnut17/wnut17train.conll', 'resume-ner-zh/train.char.bmes'];
const SENTENCES = 500;

/** A sentence's lines in a .tags file. Characters that would be markup are replaced. */
function linesOf({ columns }, guesses) {
  const tokens = columns[0].map((token) => token.replace(/[[\]\\%✓|\s]/g, '*'));
  const words = [...tokens];
  const offsetOf = (token) => tokens.slice(0, token).join('').length + token;
  const spans = (guesses ?? []).map(({ start, end, label, score }) => {
    words[start] = `[${words[start]}`;
    words[end - 1] += `](${label}?)`;
    return { start: offsetOf(start), end: offsetOf(end) - 1, label, score };
  });
  return [
    words.join(' '),
    ...opinionLines({ text: tokens.join(' '), opinions: guesses && [{ source: 'other', spans }] }),
  ];
}

/** The user fixes the first mistake on screen until there is none, and then accepts the sentence. */
async function replay(sentences, guesses) {
  const blocks = sentences.map((sentence, index) => linesOf(sentence, guesses?.[index]));
  const client = await Client.start({
    'marginalia.json': JSON.stringify({ unlabelled: 'work.tags', tokenizer: 'whitespace' }),
    'work.tags': `${blocks.flat().join('\n')}\n`,
  });
  const file = client.open('work.tags');
  const result = { fixes: 0, withoutRedecoding: 0 };
  let line = 0;
  for (const [index, { spans }] of sentences.entries()) {
    let gold = namedOf(spans);
    for (let look = 0; ; look++) {
      const text = file.line(line);
      const range = { start: at(line), end: at(line, text.length) };
      const tokenAt = ({ character }) => text.slice(0, character).split(' ').length - 1;
      const words = [...text.matchAll(/\[?([^ [\]]+)\S*/dg)].map(({ indices }) => indices[1]);
      const { version, suggestions } = await file.suggestions(range);
      const shown = suggestions.map(({ range: { start, end }, label }) => ({
        start: tokenAt(start),
        end: tokenAt(end) + 1,
        label,
      }));
      const wrong = mistakes(gold, shown);
      if (look === 0) result.withoutRedecoding += wrong.length;
      const [fix] = wrong;
      const done = fix
        ? file.label({ start: at(line, words[fix.start][0]), end: at(line, words[fix.end - 1][1]) }, fix.label)
        : file.accept(range, 'sentence', { shown: { version, range, suggestions } });
      if (!(await done)) throw new Error(client.messages.at(-1));
      if (!fix) break;
      result.fixes++;
      gold = gold.filter((span) => span !== fix);
    }
    const labelled = [...file.line(line).matchAll(/\]\((?!O\))/g)].length;
    if (labelled !== namedOf(spans).length) throw new Error(`This is not what was shown: ${file.line(line)}`);
    line += blocks[index].length;
  }
  await client.stop();
  return `${result.fixes} (${result.withoutRedecoding})`;
}

export async function guesses() {
  for (const path of CORPORA) {
    const sentences = readGold(path).sentences.slice(0, SENTENCES);
    const alone = await replay(sentences, undefined);
    for (const target of [60, 85]) {
      const { guesses, f1 } = simulateGuesses(sentences, target);
      const unaided = sentences.flatMap(({ spans }, index) => mistakes(namedOf(spans), guesses[index])).length;
      report(
        `${path.split('/')[0]}, guesses of F1 ${f1.toFixed(0)}: fixes (without re-decoding) with the guesses; the model; both`,
        `${unaided}; ${alone}; ${await replay(sentences, guesses)}`,
        'both is least',
      );
    }
  }
}
