// Preloaded into the command line. Only Windows refuses to rename a file that is in use, so that failure is staged.
/* global process, require */
/* eslint-disable @typescript-eslint/no-require-imports */
const fs = require('node:fs');

const { renameSync } = fs;
const { BUSY_FILE, BUSY_CODE, BUSY_TIMES } = process.env;
let refusals = 0;

fs.renameSync = (from, to) => {
  if (to.endsWith(BUSY_FILE) && refusals++ < Number(BUSY_TIMES))
    throw Object.assign(new Error(BUSY_CODE), { code: BUSY_CODE });
  renameSync(from, to);
};
