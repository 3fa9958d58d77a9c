import { inFile } from '../corpus/input-error';
import { nameOf, readBytes } from '../host/text';
import { transitionsOf } from '../tagger/decode/inspection';
import { decodeModel } from '../tagger/model/model-file';
import { plain, print, printJson } from './terminal';

const TRANSITIONS_SHOWN = 10;

export async function runInspect(path: string, { json }: { json?: boolean }): Promise<void> {
  const file = readBytes(path);
  const tagger = inFile(nameOf(path), () => decodeModel(file));
  const { design, tally, labels, crf, topFeatures } = tagger;
  const { task, scheme } = design.spelling;
  const transitions = transitionsOf(tagger)
    .flatMap(({ from, to, weight }) => (weight === null ? [] : { from, to, weight }))
    .sort((a, b) => b.weight - a.weight);
  const size = {
    bytes: file.length,
    attributes: crf.attributeCount,
    weights: crf.weights.reduce((count, weight) => count + Number(weight !== 0), 0),
  };
  const { sentences, tokens } = tally;
  if (json)
    return printJson({
      task,
      scheme: task === 'tags' ? null : scheme,
      labels: labels.labels,
      sentences,
      tokens,
      template: design.features.template ?? (design.features.fromData ? '' : null),
      ...size,
      transitions,
      topFeatures,
    });
  const weighted = (weight: number, name: string): string => `  ${weight.toFixed(2).padStart(6)}  ${name}`;
  const steps = (list: typeof transitions): string[] =>
    list.map(({ from, to, weight }) => weighted(weight, `${from} -> ${to}`));
  const lines = [
    `Task: ${task}${task === 'tags' ? '' : ` (${scheme})`}, trained on ${sentences} sentences (${tokens} tokens)`,
    `Size: ${size.bytes} bytes, ${size.attributes} attributes, ${size.weights} weights`,
    `Labels: ${labels.labels.map((label) => `${label} (${tally.labels.get(label) ?? 0})`).join(', ')}`,
    '',
    'Likeliest transitions',
    ...steps(transitions.slice(0, TRANSITIONS_SHOWN)),
    'Unlikeliest transitions',
    ...steps(transitions.slice(TRANSITIONS_SHOWN).slice(-TRANSITIONS_SHOWN).reverse()),
    ...topFeatures.flatMap(({ label, features }) => [
      '',
      `Top features for ${label}`,
      ...features.map(({ feature, weight }) => weighted(weight, feature)),
    ]),
  ];
  await print(lines.map((line) => `${plain(line)}\n`).join(''));
}
