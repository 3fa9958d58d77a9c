// Writes marginalia.vsix. `npm run package -- --baseContentUrl URL` says where the README's links and images are hosted.
import { parseArgs } from 'node:util';
import { createVSIX } from '@vscode/vsce';
import manifest from '../package.json';

const { values: urls } = parseArgs({
  options: { baseContentUrl: { type: 'string' }, baseImagesUrl: { type: 'string' } },
});

void createVSIX({
  ...urls,
  packagePath: 'marginalia.vsix',
  dependencies: false,
  allowMissingRepository: true,
  // With nowhere to point them to, vsce would refuse the README's relative links.
  rewriteRelativeLinks: 'repository' in manifest || Object.keys(urls).length > 0,
});
