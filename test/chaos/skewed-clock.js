// Loaded before a process's own code, and moves its `Date` by CLOCK_SKEW_MS.
const skew = Number(process.env.CLOCK_SKEW_MS);
const { now } = Date;
Date.now = () => now() + skew;
globalThis.Date = new Proxy(Date, {
  construct: (target, given, kind) =>
    Reflect.construct(target, given.length > 0 ? given : [Date.now()], kind),
});
