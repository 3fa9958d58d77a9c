import { expect, it } from 'vitest';
import manifest from '../../package.json';
import { formatOfLanguage, formatOfPath } from '../../server/src/corpus/detectors';
import { FORMAT_INFO, WORKING_FORMATS } from '../../server/src/corpus/formats';
import { roleMatcher } from '../../server/src/workspace/project/roles';

it.each(WORKING_FORMATS)('the manifest, detection and folders agree on %s', (format) => {
  const { language, extensions } = FORMAT_INFO[format];
  const declared = manifest.contributes.languages.find(({ id }) => id === language);
  expect(declared.extensions).toEqual(extensions);
  expect(formatOfLanguage(language, 'a.txt')).toBe(format);
  const roleOf = roleMatcher('file:///p/marginalia.json', { train: ['data'] });
  for (const extension of extensions) {
    expect(formatOfPath(`A${extension.toUpperCase()}`)).toBe(format);
    expect(roleOf(`file:///p/data/deep/a${extension}`)).toBe('train');
  }
  expect(roleOf('file:///p/data/notes.txt')).toBeUndefined();
});
