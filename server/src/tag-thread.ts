// A thread of `tag --threads`.
import { parentPort, workerData } from 'node:worker_threads';
import { serveTagging, type Assignment } from './cli/tag-threads';

serveTagging(parentPort!, workerData as Assignment);
