// A thread that shares the work of L-BFGS. It is a bundle of its own so that it starts quickly.
import { workerData } from 'node:worker_threads';
import { LbfgsTeam, type SharedWork } from './crf/team';

LbfgsTeam.serve(workerData as SharedWork);
