import { dirname, join, resolve } from 'node:path';
import { URI } from 'vscode-uri';
import { PROJECT_FILE } from '../corpus/project-files';
import { counted } from '../corpus/wording';
import { audit } from '../evaluation/audit';
import { describeCorrection } from '../evaluation/corrections';
import { files } from '../host/disk';
import { STDIN } from '../host/text';
import { Confirmations } from '../workspace';
import { Input, type InputOptions } from './input';
import { plain, print, printJson, say, withProgress } from './terminal';
import { documentKeysOf, readTrainingSet } from './training-data';

export async function runAudit(paths: string[], options: InputOptions & { json?: boolean }): Promise<void> {
  const inputs = await Input.openAll(paths, options);
  const { sentences, design } = await readTrainingSet(inputs);
  const chunks = await Promise.all(inputs.map((input) => input.readWhole()));
  const places = chunks.flatMap((chunk, file) => {
    const confirmations = confirmationsFor(paths[file]);
    return chunk.sentences.map((sentence) => ({ file: inputs[file].name, chunk, sentence, confirmations }));
  });
  const documents = await documentKeysOf(inputs);
  const findings = await withProgress('Auditing', (onProgress) => audit(sentences, { design, documents }, onProgress));
  const mistakes = findings.flatMap((finding) => {
    const { file, chunk, sentence, confirmations } = places[finding.index];
    if (confirmations.some((each) => each.has(sentence, finding))) return [];
    const { extent, ...words } = describeCorrection(sentence, finding);
    const line = chunk.format.locate(chunk.lines, sentence)[extent.start].line + 1;
    return { file, line, ...words, score: finding.score };
  });

  for (const input of inputs) input.showWarnings();
  if (options.json) return printJson(mistakes);
  const rows = mistakes.map(({ file, line, text, label, suggested, suggestedText, score }) => {
    const edges = suggestedText === undefined ? '' : `"${suggestedText}" `;
    return `${plain(`${file}:${line}: "${text}" ${label} -> ${edges}${suggested} (${score.toFixed(3)})`)}\n`;
  });
  await print(rows.join(''));
  say(`Found ${counted(mistakes.length, 'likely mistake')}.`);
}

/** Those beside the file, and those of the project around it. */
function confirmationsFor(path: string): Confirmations[] {
  if (path === STDIN) return [];
  const neighbours = [URI.file(resolve(path)).toString()];
  for (let place = resolve(path); place !== dirname(place) && neighbours.length < 2; place = dirname(place)) {
    const projectFile = URI.file(join(dirname(place), PROJECT_FILE)).toString();
    if (files.exists(projectFile)) neighbours.push(projectFile);
  }
  return neighbours.map((neighbour) => new Confirmations(files, neighbour));
}
