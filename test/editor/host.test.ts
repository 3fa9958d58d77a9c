// Runs the mocha suite in host/ inside a real extension host.
import { cpSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { downloadAndUnzipVSCode, runTests } from '@vscode/test-electron';
import { build } from 'esbuild';
import { expect, onTestFinished, test } from 'vitest';
import { prepareProfile } from '../../scripts/editor/profile';
import { findDesktop, ROOT } from '../../scripts/editor/programs';
import { EXAMPLE, OUTPUT } from './workbench';

/** The desktop version that VSCODE_VERSION names, else the installed one, else code-server. */
async function executable(): Promise<string> {
  if (process.env.VSCODE_VERSION) return downloadAndUnzipVSCode(process.env.VSCODE_VERSION);
  return findDesktop()?.application ?? join(ROOT, 'scripts/editor/test-host.ts');
}

test('the suite passes in the extension host', { timeout: 300_000 }, async () => {
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'marginalia-')));
  onTestFinished(() => rmSync(scratch, { recursive: true, force: true, maxRetries: 5 }));
  const folder = join(scratch, 'entities');
  cpSync(EXAMPLE, folder, { recursive: true });
  await build({
    entryPoints: [join(ROOT, 'test/editor/host/*.ts')],
    outdir: join(OUTPUT, 'host'),
    bundle: true,
    platform: 'node',
    external: ['vscode', 'mocha'],
  });

  const exitCode = await runTests({
    vscodeExecutablePath: await executable(),
    extensionDevelopmentPath: ROOT,
    extensionTestsPath: join(OUTPUT, 'host/index.js'),
    launchArgs: [folder, ...prepareProfile(join(scratch, 'profile'))],
  });
  expect(exitCode).toBe(0);
});
