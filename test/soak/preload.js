/** Preloaded into one of several workstations: sets its wall clock, and signs its requests, so that a fault can be aimed. */
import http from 'node:http';

const { CLOCK_SKEW_MS, WORKSTATION_TAG } = process.env;
const { now } = Date;
Date.now = () => now() + Number(CLOCK_SKEW_MS);
globalThis.Date = new Proxy(Date, {
  construct: (target, args, made) => Reflect.construct(target, args.length > 0 ? args : [Date.now()], made),
});

const { request } = http;
http.request = (...args) => request(...args).setHeader('x-workstation', WORKSTATION_TAG);

// It has a process group of its own, so nothing else ends it when the test is interrupted.
const parent = process.ppid;
setInterval(() => process.ppid !== parent && process.exit(1), 1000).unref();
