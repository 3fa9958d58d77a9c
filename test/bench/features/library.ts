import { execFileSync } from 'node:child_process';
import { join } from 'node:path';

export function throughLibrary({ disk }, record) {
  const args = [...process.execArgv, join(__dirname, 'library-process.ts'), disk.folder];
  for (const result of JSON.parse(execFileSync(process.execPath, args, { encoding: 'utf8' }))) record(...result);
}
