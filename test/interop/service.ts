// Runs another tool's server on the loopback address, with everything that it writes in a scratch folder.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer, type AddressInfo } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';

export const HOST = '127.0.0.1';

async function freePort() {
  const server = createServer().listen(0, HOST);
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

/** The tool sees only `variables`, so the developer's own settings cannot lead it to a real database. */
export async function service(prefix, folder, variables) {
  const port = await freePort();
  const options = { cwd: folder, env: { PATH: join(prefix, 'bin'), HOME: folder, TMPDIR: folder, ...variables } };
  const children = [];
  const hasEnded = (child) => child.exitCode !== null || child.signalCode !== null;
  let log = '';

  return {
    port,
    headers: {},

    run: (program, ...args) => promisify(execFile)(join(prefix, 'bin', program), args, options),

    start(program, ...args) {
      const child = spawn(join(prefix, 'bin', program), args, { ...options, stdio: ['ignore', 'pipe', 'pipe'] });
      for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (log += text));
      children.push(child);
    },

    /** A `body` makes it a POST: a form as it is, and anything else as JSON. */
    async request(path, body = undefined) {
      const isJson = body !== undefined && !(body instanceof FormData);
      const response = await fetch(`http://${HOST}:${port}${path}`, {
        method: body === undefined ? 'GET' : 'POST',
        headers: { ...this.headers, ...(isJson && { 'Content-Type': 'application/json' }) },
        body: isJson ? JSON.stringify(body) : body,
      });
      if (!response.ok) throw new Error(`${path}: ${response.status} ${await response.text()}\n${log.slice(-3000)}`);
      return response;
    },

    async json(path, body = undefined) {
      return (await this.request(path, body)).json();
    },

    /** The first truthy answer of `ask`. */
    async until(seconds, ask) {
      for (const deadline = Date.now() + 1000 * seconds; Date.now() < deadline && !children.some(hasEnded);) {
        const answer = await ask();
        if (answer) return answer;
        await sleep(250);
      }
      throw new Error(`The tool ended or gave no answer:\n${log.slice(-3000)}`);
    },

    listening(path) {
      return this.until(600, () => this.request(path).catch(() => undefined));
    },

    async stop() {
      for (const child of children) {
        if (hasEnded(child)) continue;
        child.kill();
        await once(child, 'exit');
      }
    },
  };
}

export function formWith(field, name, text) {
  const form = new FormData();
  form.append(field, new Blob([text]), name);
  return form;
}
