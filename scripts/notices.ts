// The licences of the libraries that the bundles contain. Most of them must travel with every copy.
import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';

/** Its standard library is compiled into the kernels, where the bundler cannot see it. */
const COMPILER = 'node_modules/assemblyscript';
const RULE = '='.repeat(80);

/** `inputs` are the bundled files, as esbuild names them: relative, with forward slashes. */
export function noticesFor(inputs: string[]): string {
  const folders = inputs.flatMap((input) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? []);
  const notices = new Set([COMPILER, ...folders].map(noticeOf).sort());
  return ['Marginalia contains code from these packages.\n', ...notices].join('\n');
}

function noticeOf(folder: string): string {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const read = (pattern: RegExp): string[] =>
    readdirSync(folder)
      .filter((file) => pattern.test(file))
      .map((file) => readFileSync(join(folder, file), 'utf8').trim());
  const files = read(/^(licen[cs]e|notice|third-?party-?notices)/i);
  const texts = files.length > 0 ? files : read(/^readme/i).flatMap((text) => /^#* *Licen[cs]e[^]*/m.exec(text) ?? []);
  if (texts.length === 0) throw new Error(`${name} is bundled, but has no licence text to ship with it.`);
  return `${RULE}\n${name} ${version} (${license})\n${RULE}\n\n${texts.join('\n\n')}\n`;
}
