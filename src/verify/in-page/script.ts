/**
 * The source of a call to functions of this folder. They are sent to the page as text, so each may use only its
 * arguments. An argument that is a function is sent as its source, and any other as JSON.
 */
export function callInPage<Args extends unknown[]>(run: (...args: Args) => unknown, ...args: Args): string {
  const sources = args.map((arg) => (typeof arg === 'function' ? String(arg) : JSON.stringify(arg)));
  // esbuild, under tsx, wraps named functions in calls to a `__name` helper that the page lacks.
  return `((__name) => (${run})(${sources.join(', ')}))((fn) => fn)`;
}
