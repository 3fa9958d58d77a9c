import { Gap } from './gap';
import type { Extent, Sentence } from './sentence';

export function counted(count: number, one: string, many: string = `${one}s`): string {
  return `${count.toLocaleString('en')} ${count === 1 ? one : many}`;
}

/** The tokens as a reader would write them: with no spaces between Chinese or Japanese characters. */
export function readable({ columns: [tokens], gaps }: Sentence, { start, end }: Extent): string {
  const spaced = tokens
    .slice(start, end)
    .map((token, k) => (gaps && gaps[start + k] !== Gap.Space ? token : ` ${token}`));
  return spaced
    .join('')
    .trimStart()
    .replace(/(?<=[\u2e80-\u9fff\uff00-\uffef]) | (?=[\u2e80-\u9fff\uff00-\uffef])/g, '');
}
