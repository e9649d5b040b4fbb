// What the panel's bundle has in place of zod. The panel imports routes for their paths and leaves checking
// to the hub, so building their schemas would only slow its start.
const schema: unknown = new Proxy(() => {}, {
  apply: () => schema,
  get(_, name) {
    if (/parse/i.test(String(name))) throw new Error('The panel has no schemas to parse with.');
    return schema;
  },
});

export default schema;
