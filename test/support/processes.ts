// Looks at other processes through /proc, which only Linux has.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';

function read(pid, name) {
  try {
    return readFileSync(`/proc/${pid}/${name}`, 'utf8');
  } catch {
    // The process has ended since it was listed.
    return '';
  }
}

/** The language servers that were started from an extension installed below this folder. */
export function serversBelow(folder) {
  const isServer = (argument) => argument.startsWith(folder) && argument.endsWith('/dist/server.js');
  return readdirSync('/proc')
    .filter((pid) => /^\d+$/.test(pid) && read(pid, 'cmdline').split('\0').some(isServer))
    .map(Number);
}

/** The most memory that the process has held since the last call, in MB. */
export function takePeakMemory(pid) {
  const peak = Number(/VmHWM:\s*(\d+)/.exec(read(pid, 'status'))[1]) / 1024;
  writeFileSync(`/proc/${pid}/clear_refs`, '5');
  return peak;
}

/** The processor time of all its threads so far, in ms. */
export function processorTime(pid) {
  const [user, system] = read(pid, 'stat').split(') ')[1].split(' ').slice(11, 13).map(Number);
  return 10 * (user + system);
}
