// The order of each project's labels, kept between runs so that a digit key goes on meaning the same label.
import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Host } from '../workspace';
import { writeWhole } from './files';
import { digest } from './model-cache';

export function labelOrders(cacheDirectory: string): Host['labelOrders'] {
  const folder = join(cacheDirectory, 'labels');
  const pathOf = (project: string): string => join(folder, `${digest([project])}.txt`);
  return {
    read(project) {
      try {
        return readFileSync(pathOf(project), 'utf8').split('\n');
      } catch {
        return [];
      }
    },
    write(project, labels) {
      try {
        mkdirSync(folder, { recursive: true, mode: 0o700 });
        writeWhole(pathOf(project), labels.join('\n'));
      } catch {
        // The next run puts the labels in alphabetical order.
      }
    },
  };
}
