// Preloaded into the language server and its threads. It reports on the process, and causes the faults that a test asks for.
/* global process, gc, require */
/* eslint-disable @typescript-eslint/no-require-imports */
const dgram = require('node:dgram');
const dns = require('node:dns');
const fs = require('node:fs');
const net = require('node:net');
const { setImmediate } = require('node:timers/promises');
const { isMainThread, parentPort } = require('node:worker_threads');

const { existsSync, readFileSync, writeFileSync, appendFileSync } = fs;
const { FAULTS } = process.env;

/** Runs `before` ahead of each call to a method. */
function watch(owner, name, before) {
  const original = owner[name];
  owner[name] = Object.assign(function (...args) {
    before(...args);
    return original.apply(this, args);
  }, original);
}

function isDue(moment) {
  const fault = existsSync(FAULTS) && JSON.parse(readFileSync(FAULTS, 'utf8') || '{}');
  if (fault?.moment !== moment || fault.times === 0) return false;
  writeFileSync(FAULTS, JSON.stringify({ moment, times: fault.times - 1 }));
  return true;
}

const killServer = () => process.kill(process.pid, 'SIGKILL');

for (const [owner, name] of [
  [net.Socket.prototype, 'connect'],
  [dgram.Socket.prototype, 'send'],
  [dns, 'lookup'],
  [globalThis, 'fetch'],
])
  watch(owner, name, () => appendFileSync(`${FAULTS}-network`, `${name}\n`));

// An atomic write flushes its temporary file just before that takes the real one's place.
watch(fs, 'fsyncSync', () => {
  if (isMainThread && isDue('disk full')) throw Object.assign(new Error('ENOSPC'), { code: 'ENOSPC' });
  if (isMainThread && isDue('server dies saving')) killServer();
  if (!isMainThread && isDue('worker dies saving')) process.exit(1);
});

if (isMainThread) {
  let timers = 0;
  for (const name of ['setTimeout', 'setInterval', 'setImmediate']) watch(globalThis, name, () => timers++);
  process.on('message', async () => {
    // Memory outside the heap is given back a turn after its owner is collected.
    for (let round = 0; round < 3; round++) await setImmediate(gc());
    const network = existsSync(`${FAULTS}-network`) ? readFileSync(`${FAULTS}-network`, 'utf8') : '';
    process.send({ ...process.memoryUsage(), timers, network });
  });
} else {
  watch(parentPort, 'postMessage', ({ kind }) => {
    if (kind === 'progress' && isDue('server dies training')) killServer();
    if (kind === 'progress' && isDue('worker dies training')) process.exit(1);
    if (kind === 'idle' && isDue('worker dies idle'))
      globalThis.setImmediate(() => {
        throw new Error('A fault that a test asked for.');
      });
  });
}
