// Invented, model-labelled sentences, and the keys that put a wrong suggestion right.
const people = ['Ada Lin', 'Bob', 'Eva Novak', 'Omar', 'Mei'];
const companies = ['Acme', 'Granite Bank', 'Bluefin'];
const places = ['Oslo', 'Cape Town', 'Lima'];

export const ENGLISH = Array.from({ length: 20 }, (_, i) => {
  const [person, company, place] = [`[${people[i % 5]}](PER)`, `[${companies[i % 3]}](ORG)`, `[${places[i % 3]}](LOC)`];
  return [
    `${person} works at ${company}.`,
    `${person} flew to ${place} today.`,
    `${company} hired ${person} in ${place}.`,
    `Nobody told ${person} about it.`,
  ][i % 4];
});

const subjects = ['我们', '老师', '他', '学生', '朋友'];
const sights = ['图书馆', '公园', '南京市'];

export const CHINESE = Array.from({ length: 20 }, (_, i) => {
  const [subject, sight] = [subjects[i % 5], sights[i % 3]];
  return [
    `${subject}|在|${sight}|工作|。`,
    `${subject}|喜欢|去|${sight}|散步|。`,
    `明天|${subject}|坐|地铁|回家|。`,
    `${sight}|里|有|很多|人|，|${subject}|很|高兴|。`,
  ][i % 4];
});

const SPAN = /\[(.+?)\]\((\w+)\)/g;
const KEYS = { PER: '1', ORG: '2', LOC: '3' };

export const withoutMarkup = (line: string) => line.replace(SPAN, '$1').replaceAll('|', '');

/** From the first token. One fix may change the other suggestions, so every token is settled. */
export function keysForEntities(gold: string, drawn: string): string[] {
  if (drawn === gold.replace(SPAN, '‹$2 $1›')) return [];
  return [...gold.matchAll(/\[(.+?)\]\((\w+)\)|[^[\s][^[]*/g)].flatMap(([all, words = all, label], index) => [
    ...(index > 0 ? ['ArrowRight'] : []),
    ...Array(words.match(/\w+|\./g)!.length - 1).fill('Shift+ArrowRight'),
    KEYS[label] ?? '0',
  ]);
}

/** From the start of the sentence. One fix may change the other suggestions, so every word is settled. */
export function keysForWords(gold: string, drawn: string): string[] {
  return drawn.replaceAll('¦', '|') === gold ? [] : gold.split('|').map((word) => String(word.length));
}
