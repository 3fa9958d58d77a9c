#!/usr/bin/env -S node --import tsx
// Stands in for the desktop executable that @vscode/test-electron starts: it takes the same arguments, and runs the
// same suite in code-server's extension host.
import { dirname } from 'node:path';
import { launchBrowser } from './browser';
import { startCodeServer } from './code-server';

function option(name: string): string {
  const argument = process.argv.find((candidate) => candidate.startsWith(`--${name}=`));
  if (!argument) throw new Error(`--${name} is required.`);
  return argument.slice(argument.indexOf('=') + 1);
}

/** Mocha indents its report. The rest is the workbench's own chatter, of which only errors matter. */
function log(type: string, args: unknown[]): void {
  if (type === 'error' || /^\s/.test(String(args[0]))) console.log(...args);
}

async function runSuite(folder: string): Promise<number> {
  const server = await startCodeServer({ profile: dirname(option('user-data-dir')), auth: 'none' });
  const browser = await launchBrowser();
  try {
    const page = await browser.newPage();
    const url = server.url(folder, {
      extensionDevelopmentPath: option('extensionDevelopmentPath'),
      extensionTestsPath: option('extensionTestsPath'),
    });
    return await new Promise<number>((resolve, reject) => {
      setTimeout(() => reject(new Error('The suite did not finish.')), 110_000).unref();
      Promise.all([page.exposeFunction('codeAutomationLog', log), page.exposeFunction('codeAutomationExit', resolve)])
        .then(() => page.goto(url))
        .catch(reject);
    });
  } finally {
    await browser.close();
    await server.stop();
  }
}

void runSuite(process.argv[2]).then((code) => process.exit(code));
